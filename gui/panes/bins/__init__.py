"""Bins: the list of them, the one on show, and what can be done with its clips."""
