"""How good a ranking is. Arrays only."""
