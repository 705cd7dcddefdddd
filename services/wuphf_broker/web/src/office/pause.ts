import { api, useRead } from "../api/client";
import { useAction } from "../api/useAction";

/** Whether the whole office is paused, and the action that pauses or resumes it. */
export function useOfficePause() {
  const isPaused = Object.hasOwn(useRead("get", "/api/controls").data?.paused ?? {}, "all");
  const pausing = useAction(
    (route: "/api/pause" | "/api/resume", headers) => api.POST(route, { body: { agent: "all" }, headers }),
    ["/api/controls"],
  );
  return {
    isPaused,
    toggle: () => pausing.run(isPaused ? "/api/resume" : "/api/pause"),
    error: pausing.error,
  };
}
