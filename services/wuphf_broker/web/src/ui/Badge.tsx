import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./Badge.module.css";

export type Tone = "neutral" | "accent" | "good" | "warning" | "danger";

type Props = { tone?: Tone; icon?: LucideIcon; children: ReactNode };

export function Badge({ tone = "neutral", icon: Icon, children }: Props) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {Icon && <Icon size={13} />}
      {children}
    </span>
  );
}

/** A remark that stands out from what is around it. */
export function Callout({ tone = "neutral", icon: Icon, children }: Props) {
  return (
    <div className={styles.callout} data-tone={tone} role="note">
      {Icon && <Icon size={17} />}
      <div>{children}</div>
    </div>
  );
}

/** Why an action failed, if it did. */
export function Problem({ error }: { error: { message: string } | null | undefined }) {
  if (!error) return null;
  return (
    <p className={styles.callout} data-tone="danger" role="alert">
      {error.message}
    </p>
  );
}
