"""MCP over HTTP: how an agent acts during its turn."""
