"""The selected shot, playing."""
