import type { ReactNode } from "react";
import styles from "./Screen.module.css";

type ScreenProps = { title: string; header: ReactNode; children: ReactNode };

/** What fills the window beside the sidebar. `title` names the browser's tab. */
export function Screen({ title, header, children }: ScreenProps) {
  return (
    <>
      <title>{`${title} · WUPHF`}</title>
      <header className={styles.header}>{header}</header>
      {children}
    </>
  );
}

/** A column of reading width that scrolls under the screen's header. */
export function Column({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus
    <div className={styles.scroller} tabIndex={0}>
      <div className={styles.column}>{children}</div>
    </div>
  );
}
