"""Importing labels, and exchanging coding with BORIS and ELAN."""
