"""Labelling shots, training named concepts, and seeing where they are found."""
