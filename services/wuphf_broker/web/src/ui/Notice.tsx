import { LoaderCircle, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { isNotFound } from "../api/errors";
import { Button } from "./Button";
import styles from "./Notice.module.css";

/** Stands in for content that is not there, and says what to do next. */
export function Notice({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
}) {
  return (
    <div className={styles.notice}>
      <span className={styles.badge}>
        <Icon size={26} />
      </span>
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Failure({ error, retry }: { error: { message: string }; retry: () => void }) {
  return (
    <Notice icon={TriangleAlert} title="This could not be shown">
      <p role="alert">{error.message}</p>
      <Button onClick={() => retry()}>Try again</Button>
    </Notice>
  );
}

export function Loading() {
  return (
    <div className={styles.loading} role="status">
      <LoaderCircle size={18} /> Loading…
    </div>
  );
}

/** Stands in for a query that has no data yet. */
export function Awaiting({ query }: { query: { error: { message: string } | null; refetch: () => void } }) {
  if (isNotFound(query.error)) {
    return (
      <Notice icon={SearchX} title="There is no such thing here">
        <p role="alert">{query.error?.message}</p>
        <p>It may have been removed. Search finds what there is.</p>
      </Notice>
    );
  }
  return query.error ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}
