"""Denoising an image with a random field."""
