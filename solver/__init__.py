"""Exact mathematics of graphical models. Results come with typed traces, and no prose."""
