"""How good a ranking is, and how it compares with others."""
