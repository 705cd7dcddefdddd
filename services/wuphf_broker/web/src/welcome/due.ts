import { useState } from "react";
import { useLocation } from "react-router";
import { useRead } from "../api/client";
import { useIs } from "../session/role";

/** Whether a new office was opened at its front door, not by a deep link. Undefined until that is known. */
export function useIsWelcomeDue(): boolean | undefined {
  const isAtDoor = useLocation().pathname === "/";
  const [cameByDoor] = useState(isAtDoor);
  const enabled = useIs("owner") && cameByDoor && isAtDoor;
  // No retry: a fault here must not keep anyone out of the office.
  const { data, isFetched } = useRead("get", "/api/onboarding", {}, { enabled, retry: false });
  if (!enabled) return false;
  return isFetched ? Boolean(data?.is_due) : undefined;
}
