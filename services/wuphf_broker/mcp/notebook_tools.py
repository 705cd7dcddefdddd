"""Notebooks, and the reviews through which their entries reach the wiki."""

from wuphf_broker.mcp.tool import Tool

TOOLS: tuple[type[Tool], ...] = ()
