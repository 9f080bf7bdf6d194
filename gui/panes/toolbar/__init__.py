"""The bar along the top of the window."""
