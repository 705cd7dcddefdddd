import { createContext, type ReactNode, use } from "react";
import { Link } from "react-router";
import { pageUrl } from "../routes";
import { isLog, type Reference, resolve } from "./links";
import { useCatalog } from "./queries";
import styles from "./WikiLink.module.css";

/** Where the office says that a page's links lead. It knows aliases and merges, which the catalog does not. */
export const Leads = createContext<Record<string, string>>({});

type WikiLinkProps = { reference: Reference; id?: string; children: ReactNode };

/** A link into the wiki: red while its page does not exist. */
export function WikiLink({ reference, id, children }: WikiLinkProps) {
  const catalog = useCatalog().data;
  const leads = use(Leads);
  const destination = catalog && resolve(reference, catalog, leads);
  if (!destination?.path) return <span id={id}>{children}</span>;

  const { path, place, document } = destination;
  const isBroken = !document && !isLog(path);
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
