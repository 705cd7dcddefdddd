import type { Route } from "../api/cache";

const CHANGES: Record<string, readonly Route[]> = {
  office_changed: [
    "/api/office-members",
    "/api/config",
    "/api/controls",
    "/api/model",
    "/api/policies",
    "/api/repos",
    "/api/routines",
  ],
  "wiki:write": ["/api/wiki/", "/api/entity/", "/api/skills", "/api/learning/", "/api/insights"],
};

/** The routes whose answers an event outdates. */
export function changedBy(event: string | undefined): readonly Route[] {
  return CHANGES[event ?? ""] ?? [];
}
