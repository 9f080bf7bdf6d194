"""Measuring rankings against what is known to be relevant, and against each other."""
