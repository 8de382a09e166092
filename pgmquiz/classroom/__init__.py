"""Running a class from files: a roster in, sheets out; responses in, marks out."""
