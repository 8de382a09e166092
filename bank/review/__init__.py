"""Questions that cut across the topics."""
