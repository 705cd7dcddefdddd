"""Runtimes that are a model behind an HTTP API. The office runs the loop of tool calls itself."""
