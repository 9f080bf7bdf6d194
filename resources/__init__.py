"""The icon, the theme and the demo's scenes."""
