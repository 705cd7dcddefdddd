import { Link } from "react-router";
import styles from "./Tabs.module.css";

export type Tab = { label: string; to: string; isCurrent: boolean };

/** Each tab is a link, so that every view has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly Tab[] }) {
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link
          key={tab.to}
          to={tab.to}
          aria-current={tab.isCurrent ? "page" : undefined}
          ref={tab.isCurrent ? centre : undefined}
        >
          {tab.label}
        </Link>
      ))}
    </nav>
  );
}

/** On a phone, the current tab may lie beyond the edge. `scrollIntoView` would move the page too. */
function centre(tab: HTMLElement | null): void {
  const bar = tab?.parentElement;
  if (bar) bar.scrollLeft = tab.offsetLeft - bar.offsetLeft - (bar.clientWidth - tab.offsetWidth) / 2;
}
