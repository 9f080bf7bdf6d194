"""Lists of shots."""
