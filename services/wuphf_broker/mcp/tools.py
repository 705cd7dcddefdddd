"""Every tool, by name."""

from wuphf_broker.mcp import chat_tools, fact_tools, notebook_tools, search_tools, source_tools, wiki_tools

MEMORY_TOOLS = {
    tool.NAME: tool
    for feature in (search_tools, wiki_tools, notebook_tools, fact_tools, source_tools)
    for tool in feature.TOOLS
}
TOOLS = {tool.NAME: tool for tool in chat_tools.TOOLS} | MEMORY_TOOLS
