"""What runs in the networks' process. It knows arrays and models' folders, and nothing of a library."""
