"""The results for a paper, in a window of their own."""
