"""Keeps each entity's brief in step with its facts."""
