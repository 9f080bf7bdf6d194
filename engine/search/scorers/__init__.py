"""One module for each way to say what is wanted."""
