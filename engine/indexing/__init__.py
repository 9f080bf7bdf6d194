"""Files to shots to features, in parallel."""
