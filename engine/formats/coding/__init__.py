"""A person's coding in files, both ways: BORIS, ELAN and the table of labels."""
