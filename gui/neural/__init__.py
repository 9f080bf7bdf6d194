"""The neural extra in the window."""
