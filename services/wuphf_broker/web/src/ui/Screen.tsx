import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { PRODUCT } from "./brand";
import styles from "./Screen.module.css";

type ScreenProps = {
  /** Names the browser's tab too. */
  title: string;
  icon?: LucideIcon;
  /** In place of the icon and the title. */
  header?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

/** What fills the window beside the sidebar. */
export function Screen({ title, icon: Icon, header, actions, children }: ScreenProps) {
  return (
    <>
      <title>{`${title} · ${PRODUCT}`}</title>
      <header className={styles.header}>
        {header ?? (
          <>
            {Icon && <Icon size={18} />}
            <h1>{title}</h1>
          </>
        )}
        {actions && <div className={styles.actions}>{actions}</div>}
      </header>
      {children}
    </>
  );
}

/** A column that scrolls under the screen's header. It has reading width unless it is wide. */
export function Column({ isWide, children }: { isWide?: boolean; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus
    <div className={styles.scroller} tabIndex={0}>
      <div className={styles.column} data-wide={isWide}>
        {children}
      </div>
    </div>
  );
}
