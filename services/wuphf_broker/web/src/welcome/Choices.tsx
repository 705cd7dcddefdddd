import type { ComponentProps, ReactNode } from "react";
import styles from "./Choices.module.css";

type ChoicesProps = { label: string; inColumns?: boolean; children: ReactNode };

/** Radio buttons as cards. */
export function Choices({ label, inColumns, children }: ChoicesProps) {
  return (
    <fieldset className={styles.choices} data-columns={inColumns} aria-label={label}>
      {children}
    </fieldset>
  );
}

type ChoiceProps = ComponentProps<"input"> & { label: string; hint: ReactNode; aside?: ReactNode };

export function Choice({ label, hint, aside, ...props }: ChoiceProps) {
  return (
    <label className={styles.choice}>
      <input type="radio" {...props} />
      <span className={styles.words}>
        <strong>{label}</strong> {aside} <small>{hint}</small>
      </span>
    </label>
  );
}
