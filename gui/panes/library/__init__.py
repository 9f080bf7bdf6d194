"""Choosing a library, and the videos in it."""
