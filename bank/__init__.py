"""The problem families, and the samplers, stories and named mistakes that they share."""
