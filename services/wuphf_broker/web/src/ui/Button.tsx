import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import { Link } from "react-router";
import styles from "./Button.module.css";

type Toned = { tone?: "primary" | "danger" | "quiet" };

export function Button({ tone, ...props }: ComponentProps<"button"> & Toned) {
  return <button type="button" className={styles.button} data-tone={tone} {...props} />;
}

export function ButtonLink({ tone, ...props }: ComponentProps<typeof Link> & Toned) {
  return <Link className={styles.button} data-tone={tone} {...props} />;
}

type Icon = { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...props }: ComponentProps<"button"> & Icon) {
  return (
    <button type="button" className={styles.icon} aria-label={label} title={label} {...props}>
      <Icon size={18} />
    </button>
  );
}

export function IconLink({ icon: Icon, label, ...props }: ComponentProps<typeof Link> & Icon) {
  return (
    <Link className={styles.icon} aria-label={label} title={label} {...props}>
      <Icon size={18} />
    </Link>
  );
}
