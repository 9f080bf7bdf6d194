"""The published methods, kept exactly."""
