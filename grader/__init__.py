"""Stored exercises, and the reading, marking and diagnosis of typed answers.

Autograder bundles carry this folder as it is, so it imports only relatively, and keeps to
Python 3.10.
"""
