"""What the window works on. There are no widgets here, so it can be tested alone."""
