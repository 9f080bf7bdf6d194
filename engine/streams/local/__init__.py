"""Local motion: small patches followed through time, encoded against a vocabulary that the library learns."""
