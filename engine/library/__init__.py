"""The stored library."""
