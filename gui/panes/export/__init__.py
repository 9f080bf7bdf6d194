"""Writing results, marks and labels for other programs."""
