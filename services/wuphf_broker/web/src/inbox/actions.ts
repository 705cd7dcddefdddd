import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";
import { useIs } from "../session/role";

export type OutsideAction = Schemas["ShownAction"];

export const ACTION_ROUTES = ["/api/actions"] as const;

export function useOpenActions() {
  return useRead("get", "/api/actions", {}, { enabled: useIs("member") });
}

export function isWaiting({ status }: OutsideAction): boolean {
  return status === "pending" || status === "refused";
}

export function about({ id }: OutsideAction) {
  return { path: { action: id } };
}

/** It names the version on show, so it cannot cover an edit that has not arrived yet. */
export function approveAction(action: OutsideAction, headers: Once) {
  const body = { version: action.version };
  return api.POST("/api/actions/{action}/approve", { params: about(action), body, headers });
}

export function rejectAction(action: OutsideAction, remark: string, headers: Once) {
  return api.POST("/api/actions/{action}/reject", { params: about(action), body: { remark }, headers });
}
