"""What is said in the footage."""
