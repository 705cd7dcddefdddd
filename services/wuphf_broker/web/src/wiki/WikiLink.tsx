import type { ReactNode } from "react";
import { Link } from "react-router";
import { pageUrl } from "../routes";
import { type Reference, resolve } from "./links";
import { useCatalog } from "./queries";
import styles from "./WikiLink.module.css";

type WikiLinkProps = { reference: Reference; id?: string; children: ReactNode };

/** A link into the wiki: red while its page does not exist. */
export function WikiLink({ reference, id, children }: WikiLinkProps) {
  const catalog = useCatalog().data;
  const destination = catalog && resolve(reference, catalog);
  if (!destination?.path) return <span id={id}>{children}</span>;

  const { path, place, document } = destination;
  return (
    <Link
      id={id}
      to={pageUrl(path, place)}
      className={styles.link}
      data-broken={!document}
      title={document ? path : `There is no page “${path}” yet`}
    >
      {children}
    </Link>
  );
}
