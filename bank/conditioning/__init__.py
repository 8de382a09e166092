"""Conditioning: how evidence changes a belief."""
