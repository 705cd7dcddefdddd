"""The office's front door: the HTTP API, MCP for agents, the web page, and the rules that span aggregates."""
