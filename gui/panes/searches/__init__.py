"""The library's named searches."""
