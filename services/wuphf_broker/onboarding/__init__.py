"""Setting up a new office."""
