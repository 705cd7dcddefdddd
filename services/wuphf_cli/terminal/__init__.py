"""The office in a terminal."""
