"""Actors: things that move against the background, each followed and described at its own scale."""
