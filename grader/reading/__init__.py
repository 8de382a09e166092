"""From typed text to values. Nothing here evaluates text as code."""
