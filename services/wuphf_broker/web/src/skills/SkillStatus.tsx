import { Badge, type Tone } from "../ui/Badge";
import { inWords } from "../ui/format";
import type { Skill } from "./skills";

const TONES: Record<Skill["status"], Tone> = {
  proposed: "accent",
  active: "good",
  disabled: "neutral",
  archived: "neutral",
  rejected: "neutral",
};

export function SkillStatus({ skill }: { skill: Skill }) {
  return (
    <>
      <Badge tone={TONES[skill.status]}>{inWords(skill.status)}</Badge>
      {skill.has_unapproved_edit && <Badge tone="accent">Edit waits</Badge>}
      {skill.is_failing && <Badge tone="danger">Failing</Badge>}
    </>
  );
}
