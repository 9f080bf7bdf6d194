"""One module for each stream: pictures in, arrays out."""
