/** The servers by name, from the JSON that MCP clients share, with or without its outer key. */
export function serversIn(text: string): object {
  let given: unknown;
  try {
    given = JSON.parse(text);
  } catch (fault) {
    throw new Error(`That is not valid JSON: ${(fault as Error).message}`);
  }
  const servers = isObject(given) ? (given.mcpServers ?? given.mcp_servers ?? given) : given;
  if (!isObject(servers)) throw new Error("It must be a JSON object, with each server under its name.");
  return servers;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
