import { useRead } from "../api/client";
import type { Member } from "../api/types";
import { useWork } from "../office/activity";
import { Badge } from "../ui/Badge";

export function AgentState({ member }: { member: Member }) {
  const paused = Object.keys(useRead("get", "/api/controls").data?.paused ?? {});
  const isWorking = useWork().some((work) => work.agent === member.slug);
  if (isWorking) return <Badge tone="good">Working</Badge>;
  if (member.disabled) return <Badge>Disabled</Badge>;
  if (paused.includes(member.slug) || paused.includes("all")) return <Badge tone="warning">Paused</Badge>;
  return member.held.length ? <Badge tone="warning">Held</Badge> : <Badge>Asleep</Badge>;
}
