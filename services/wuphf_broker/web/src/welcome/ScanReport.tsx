import { Building2, CircleCheck, LoaderCircle, Package, TriangleAlert, User } from "lucide-react";
import { Link } from "react-router";
import type { Schemas } from "../api/types";
import { pageUrl } from "../routes";
import { Callout } from "../ui/Badge";
import { counted } from "../ui/format";
import { Disclosure, List, Muted } from "../ui/Layout";
import styles from "./ScanReport.module.css";

type Scan = Schemas["Scan"];

const TOPICS = {
  about: { title: "Your company", icon: Building2 },
  owner: { title: "You", icon: User },
  product: { title: "Your product", icon: Package },
} as const;

export function ScanReport({ scan }: { scan: Scan }) {
  const sources = [...scan.read, ...scan.files];
  const isSiteUnread = scan.website && scan.stage !== "reading" && !scan.read.length;
  const hasPages = scan.pages.some((page) => !page.problem);
  return (
    <>
      <p className={styles.stage} role="status">
        {scan.stage !== "done" && <LoaderCircle size={18} className={styles.busy} />}
        {scan.stage === "done" && hasPages && <CircleCheck size={18} />}
        {progress(scan)}
      </p>
      {isSiteUnread && (
        <Callout tone="warning" icon={TriangleAlert}>
          <strong>Your website could not be read.</strong> {scan.skipped[0]?.reason}
        </Callout>
      )}
      <ul className={styles.pages} aria-label="Pages">
        {Object.entries(TOPICS).map(([topic, { title, icon: Icon }]) => {
          const page = scan.pages.find((each) => each.topic === topic);
          return (
            <li key={topic} data-written={Boolean(page && !page.problem)}>
              <Icon size={20} />
              {page && !page.problem ? (
                <Link to={pageUrl(page.path)} target="_blank">
                  {title}
                </Link>
              ) : (
                <strong>{title}</strong>
              )}
              <Muted>
                {page ? (page.problem ?? counted(page.claims, "cited claim")) : "Not yet written"}
              </Muted>
            </li>
          );
        })}
      </ul>
      {scan.remark && hasPages && <Muted>The pages quote their sources word for word. {scan.remark}</Muted>}
      {sources.length + scan.skipped.length > 0 && (
        <Disclosure label={`${counted(sources.length, "source")} read, ${scan.skipped.length} left out`}>
          <List>
            {sources.map(({ name, path, url }) => (
              <li key={path}>
                {name} <Muted>{url}</Muted>
              </li>
            ))}
            {scan.skipped.map(({ name, reason }) => (
              <li key={`${name} ${reason}`}>
                <Muted>
                  Left out: {name}. {reason}
                </Muted>
              </li>
            ))}
          </List>
        </Disclosure>
      )}
    </>
  );
}

function progress({ stage, read, pages }: Scan): string {
  switch (stage) {
    case "reading":
      return read.length ? `Reading… ${counted(read.length, "page")} so far` : "Reading…";
    case "writing":
      return "Writing the pages…";
    case "refining":
      return "The pages are in the wiki, and the model is improving them. You can go on.";
    case "done": {
      const written = pages.filter((page) => !page.problem).length;
      return written ? `The wiki has ${counted(written, "page")} to start from.` : "No page was written.";
    }
  }
}
