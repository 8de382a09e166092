"""What follows from a graph alone."""
