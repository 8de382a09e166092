"""Settings for problems, one module for each shape of model."""
