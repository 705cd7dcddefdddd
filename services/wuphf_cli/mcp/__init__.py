"""The office's memory for any MCP client: a server on stdio, and setting clients up to run it."""
