class ClassroomError(ValueError):
    """An assignment, a roster, a file of responses or a request about them is at fault."""
