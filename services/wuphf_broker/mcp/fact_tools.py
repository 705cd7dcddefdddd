"""Facts, entities and lint."""

from wuphf_broker.mcp.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
