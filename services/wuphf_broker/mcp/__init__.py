"""MCP over HTTP: how a member acts during its turn, and how an outside client uses the memory."""
