import { Link } from "react-router";
import styles from "./Tabs.module.css";

export type Tab = { label: string; to: string; isCurrent: boolean };

/** Each tab is a link, so that every view has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.to} to={tab.to} aria-current={tab.isCurrent ? "page" : undefined}>
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}
