import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useNavigate } from "react-router";
import { IconLink } from "./Button";
import styles from "./Panel.module.css";

/** A screen with a panel at its side. Where there is no room for both, the panel takes its place. */
export function Split({ panel, children }: { panel: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.split}>
      <div className={styles.beside}>{children}</div>
      {panel}
    </div>
  );
}

export function Panel({ title, closeTo, children }: { title: string; closeTo: string; children: ReactNode }) {
  const navigate = useNavigate();
  const panel = useRef<HTMLElement>(null);
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => {
    if (!panel.current?.contains(document.activeElement)) panel.current?.focus();
    return () => {
      if (document.activeElement === document.body) opener?.focus();
    };
  }, [opener]);
  return (
    <aside
      ref={panel}
      tabIndex={-1}
      className={styles.panel}
      aria-label={title}
      onKeyDown={({ key, defaultPrevented, target, currentTarget }) => {
        // A dialog's Escape rises here through its portal.
        if (key === "Escape" && !defaultPrevented && currentTarget.contains(target as Node))
          navigate(closeTo);
      }}
    >
      <header>
        <h2>{title}</h2>
        <IconLink icon={X} label="Close the panel" to={closeTo} />
      </header>
      {children}
    </aside>
  );
}
