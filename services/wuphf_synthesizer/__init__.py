"""Keeps briefs in step with facts, lessons with runs, and insights with both."""
