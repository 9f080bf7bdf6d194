"""A search is a list of scorers. Each proposes spans and can score anybody's, and one function fuses them."""
