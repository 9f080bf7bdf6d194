"""Compiling ahead of the first ranking."""

from shotseek.engine.precompiling import compiling_meanwhile

__all__ = ["compiling_meanwhile"]
