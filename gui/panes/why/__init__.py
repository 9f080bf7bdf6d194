"""Why the selected shot ranks where it does."""
