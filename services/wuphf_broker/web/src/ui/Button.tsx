import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./Button.module.css";

export function Button(props: ComponentProps<"button">) {
  return <button type="button" className={styles.button} {...props} />;
}

type IconButtonProps = ComponentProps<"button"> & { icon: LucideIcon; label: string };

export function IconButton({ icon: Icon, label, ...props }: IconButtonProps) {
  return (
    <button type="button" className={styles.icon} aria-label={label} title={label} {...props}>
      <Icon size={18} />
    </button>
  );
}
