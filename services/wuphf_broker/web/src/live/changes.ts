import type { Route } from "../api/cache";

const CHANGES: Record<string, readonly Route[]> = {
  message: ["/api/unread"],
  activity: ["/api/office-members", "/api/turns", "/api/usage", "/api/routines"],
  status: ["/api/office-members"],
  task: ["/api/tasks"],
  request: ["/api/requests", "/api/secrets"],
  action: ["/api/actions"],
  review: ["/api/review/"],
  dead_letter: ["/api/dead-letters"],
  office_changed: [
    "/api/unread",
    "/api/usage",
    "/api/office-members",
    "/api/config",
    "/api/controls",
    "/api/model",
    "/api/policies",
    "/api/repos",
    "/api/routines",
    "/api/share",
    "/api/whoami",
  ],
  scan: ["/api/onboarding/scan"],
  "wiki:write": ["/api/wiki/", "/api/entity/", "/api/skills", "/api/learning/", "/api/insights"],
};

/** The routes whose answers an event outdates. */
export function changedBy(event: string | undefined): readonly Route[] {
  return CHANGES[event ?? ""] ?? [];
}
