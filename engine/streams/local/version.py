"""Apart from the rest, so that a library can be opened without it."""

VERSION = 1  # raise it whenever a change in this package, or below it, alters what is stored
