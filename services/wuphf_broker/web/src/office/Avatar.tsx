import { Building2, User } from "lucide-react";
import type { CSSProperties } from "react";
import styles from "./Avatar.module.css";
import { OWNER, SYSTEM, useRoster } from "./roster";

const FIRST_HUE = 295;
// Steps of this size round the colour wheel keep any number of members apart.
const GOLDEN_ANGLE = 137.5;

/** `seat` is for someone who is not in the office yet. */
type AvatarProps = { actor: string; seat?: number; size?: "small" | "medium" | "large"; working?: boolean };

/** Decoration: the actor's name always stands in text as well. */
export function Avatar({ actor, seat, size = "medium", working = false }: AvatarProps) {
  const ownSeat = useRoster().data?.members.findIndex((member) => member.slug === actor) ?? 0;
  const kind = actor === OWNER || actor.includes(":") ? "owner" : actor === SYSTEM ? "system" : "agent";
  return (
    <span
      className={styles.avatar}
      data-kind={kind}
      data-size={size}
      style={{ "--hue": FIRST_HUE + (seat ?? ownSeat) * GOLDEN_ANGLE } as CSSProperties}
      aria-hidden
    >
      {kind === "owner" && <User size="55%" />}
      {kind === "system" && <Building2 size="55%" />}
      {kind === "agent" && actor.slice(0, size === "small" ? 1 : 3)}
      {working && <span className={styles.lamp} />}
    </span>
  );
}
