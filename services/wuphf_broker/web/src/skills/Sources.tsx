import { Fragment } from "react";
import { Link } from "react-router";
import { pageUrl, taskUrl } from "../routes";

/** Paths in the wiki, and tasks. */
export function Sources({ sources }: { sources: readonly string[] }) {
  return sources.map((source, index) => (
    <Fragment key={source}>
      {index > 0 && ", "}
      {/^task-\d+$/.test(source) ? (
        <Link to={taskUrl(source)}>{source}</Link>
      ) : source.includes("/") ? (
        <Link to={pageUrl(source)}>{source}</Link>
      ) : (
        source
      )}
    </Fragment>
  ));
}
