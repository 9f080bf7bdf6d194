"""What other programs read and write. What goes both ways lies here, and the rest in `reading` and `writing`."""
