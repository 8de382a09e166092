"""Jinja templates: the wording of each family, of each trace type, and of each format."""
