"""Sample footage, rendered on the spot."""
