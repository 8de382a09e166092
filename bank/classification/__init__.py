"""Classifiers that are graphical models."""
