import { api, useRead } from "../api/client";
import type { paths } from "../api/schema";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";

export type Skill = Schemas["Skill"];
export type SkillDetail = Schemas["SkillDetail"];
export type Decision = paths["/api/skills/{name}/{decision}"]["post"]["parameters"]["path"]["decision"];

export const ORIGINS: Record<Skill["origin"], string> = {
  person: "Written by a person",
  agent: "Written by an agent",
  scanner: "Found in the wiki",
  failures: "From repeated failures",
  playbook: "Playbook",
  hub: "From a hub",
};

export function useSkill(name: string) {
  return useRead("get", "/api/skills/{name}", { params: { path: { name } } }, { enabled: Boolean(name) });
}

export function waitsForApproval({ status, has_unapproved_edit }: Skill): boolean {
  return status === "proposed" || (status === "active" && has_unapproved_edit);
}

/** It names the text that was shown, so that it never covers a later one. */
export function decideOnSkill({ name, digest }: Skill, decision: Decision, headers: Once, reason = "") {
  return api.POST("/api/skills/{name}/{decision}", {
    params: { path: { name, decision } },
    body: { digest, reason },
    headers,
  });
}
