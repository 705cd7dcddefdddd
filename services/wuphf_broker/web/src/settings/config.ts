import { api, useRead } from "../api/client";
import { useAction } from "../api/useAction";

/** By key. A secret shows only whether it is set, and `mcp_servers` only their names. */
export type Config = Record<string, unknown>;

export function useConfig() {
  return useRead("get", "/api/config");
}

/** Null unsets a key. */
export function useConfiguring() {
  return useAction(
    (body: Config, headers) => api.POST("/api/config", { body, headers }),
    ["/api/config", "/api/usage"],
  );
}
