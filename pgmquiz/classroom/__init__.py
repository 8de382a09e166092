"""Running a class from files: responses in, marks out."""
