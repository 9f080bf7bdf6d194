"""Playing one shot, from the same decoder that indexed it."""
