import { FileQuestionMark } from "lucide-react";
import { useState } from "react";
import { Link, Navigate, useSearchParams } from "react-router";
import { isNotFound } from "../api/errors";
import type { Schemas } from "../api/types";
import type { EntityRef } from "../entities/facts";
import { Actor } from "../office/Actor";
import { folderUrl, pageUrl, pageViewUrl, placeIn, searchUrl } from "../routes";
import { ButtonLink } from "../ui/Button";
import { counted, When } from "../ui/format";
import { Muted } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { Column } from "../ui/Screen";
import { Article, type Heading } from "./Article";
import { fileName, MARKDOWN_ENDING } from "./catalog";
import { editablePath, isArtifact, notebookOwner } from "./paths";
import { useArticle, useCatalog, usePageText } from "./queries";
import styles from "./Reading.module.css";
import { Standing } from "./Standing";
import { Leads } from "./WikiLink";

const FEWEST_HEADINGS = 2;
const NO_LEADS = {};

type ReadingProps = { path: string; entity: EntityRef | undefined };

export function Reading({ path, entity }: ReadingProps) {
  const [parameters] = useSearchParams();
  const page = usePageText(path);
  const known = useArticle(path).data;
  const [headings, setHeadings] = useState<Heading[]>([]);
  if (isNotFound(page.error)) return <MissingPage path={path} entity={entity} />;
  if (page.data === undefined) return <Awaiting query={page} />;

  const kind = notebookOwner(path) ? "notebook" : isArtifact(path) ? "artifact" : "page";
  return (
    <Column isWide>
      <div className={styles.frame}>
        <div className={styles.reading}>
          <div className={styles.sheet} data-kind={kind}>
            <Standing path={path} />
            <Leads value={known?.links ?? NO_LEADS}>
              <Article
                path={path}
                text={page.data}
                place={placeIn(parameters)}
                entity={entity}
                onHeadings={setHeadings}
              />
            </Leads>
            {known?.last_written && (
              <footer>
                <Muted>
                  Last written by <Actor actor={known.last_written.by} />, <When at={known.last_written.at} />{" "}
                  · <Link to={pageViewUrl(path, "history")}>{counted(known.revisions, "revision")}</Link>
                </Muted>
              </footer>
            )}
          </div>
          <div className={styles.margin}>
            {headings.length >= FEWEST_HEADINGS && <Contents path={path} headings={headings} />}
            {known && <Backlinks backlinks={known.backlinks} />}
          </div>
        </div>
      </div>
    </Column>
  );
}

function Contents({ path, headings }: { path: string; headings: Heading[] }) {
  return (
    <nav aria-label="Contents" className={styles.contents}>
      <h2>Contents</h2>
      {headings.map(({ id, text, level }) => (
        <Link key={id} to={pageUrl(path, { section: id })} data-level={level}>
          {text}
        </Link>
      ))}
    </nav>
  );
}

function Backlinks({ backlinks }: { backlinks: Schemas["Backlink"][] }) {
  const pages = new Map(backlinks.toReversed().map((link) => [link.path, link]));
  return (
    <nav aria-label="What links here">
      <h2>What links here</h2>
      {[...pages.values()].reverse().map(({ path, title, line }) => (
        <Link key={path} to={pageUrl(path, { line })}>
          {title}
        </Link>
      ))}
      {!pages.size && <Muted>No page yet.</Muted>}
    </nav>
  );
}

function MissingPage({ path, entity }: ReadingProps) {
  const name = fileName(path).replace(MARKDOWN_ENDING, "");
  const folder = path.replace(/\/$/, "");
  const isFolder = useCatalog().data?.documents.some((each) => each.path.startsWith(`${folder}/`));
  if (isFolder) return <Navigate to={folderUrl(folder)} replace />;
  return (
    <Notice icon={FileQuestionMark} title="No one has written this page yet">
      <p>
        The wiki has no <code>{path}</code>. Ask an agent to write it, or{" "}
        {entity ? (
          <Link to={pageViewUrl(path, "facts")}>see the facts so far</Link>
        ) : (
          <Link to={searchUrl(name)}>search for “{name}”</Link>
        )}
        .
      </p>
      <ButtonLink tone="primary" to={pageViewUrl(editablePath(path), "edit")}>
        Write it
      </ButtonLink>
    </Notice>
  );
}
