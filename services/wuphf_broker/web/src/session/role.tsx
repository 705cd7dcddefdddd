import type { ReactNode } from "react";
import { useRead } from "../api/client";
import { useSession } from "./session";

const ROLES = ["guest", "member", "owner"] as const;

export type Role = (typeof ROLES)[number];

/** Who is at this browser, and everyone's names. */
export function useWhoAmI() {
  return useRead("get", "/api/whoami").data;
}

/** Whether the person may do what takes this role. The office checks; this only spares them a refusal. */
export function useMay(): (needed?: Role) => boolean {
  const isOwner = useSession((session) => session.token !== null);
  const told = useWhoAmI()?.role ?? "guest";
  return (needed = "guest") => isOwner || ROLES.indexOf(told) >= ROLES.indexOf(needed);
}

export function useIs(needed: Role): boolean {
  return useMay()(needed);
}

export function OnlyFor({ who, children }: { who: Role; children: ReactNode }) {
  return useIs(who) ? children : null;
}
