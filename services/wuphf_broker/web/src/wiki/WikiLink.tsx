import type { ReactNode } from "react";
import { Link } from "react-router";
import { pageUrl } from "../routes";
import { type Reference, resolve } from "./links";
import { useCatalog } from "./queries";
import styles from "./WikiLink.module.css";

// Briefs cite their rows, and the catalog does not list them.
const FACT_LOGS = "wiki/facts/";

type WikiLinkProps = { reference: Reference; id?: string; children: ReactNode };

/** A link into the wiki: red while its page does not exist. */
export function WikiLink({ reference, id, children }: WikiLinkProps) {
  const catalog = useCatalog().data;
  const destination = catalog && resolve(reference, catalog);
  if (!destination?.path) return <span id={id}>{children}</span>;

  const { path, place, document } = destination;
  const isBroken = !document && !path.startsWith(FACT_LOGS);
  return (
    <Link
      id={id}
      to={pageUrl(path, place)}
      className={styles.link}
      data-broken={isBroken}
      title={isBroken ? `There is no page “${path}” yet` : path}
    >
      {children}
    </Link>
  );
}
