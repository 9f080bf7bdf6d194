"""Decoding, timestamps, shot boundaries and keyframes."""
