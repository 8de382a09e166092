"""One layout for a figure, and one drawing of it for each format."""
