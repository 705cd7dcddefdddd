"""Handing the office a source."""

from wuphf_broker.mcp.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
