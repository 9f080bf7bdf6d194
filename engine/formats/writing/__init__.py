"""Results as files that editing and research tools read."""
