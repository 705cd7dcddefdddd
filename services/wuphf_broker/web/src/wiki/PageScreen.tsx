import { ChevronRight, FileQuestionMark } from "lucide-react";
import { Link, useLocation, useSearchParams } from "react-router";
import { isNotFound } from "../api/errors";
import { folderUrl, pagePathIn, placeIn, searchUrl, WIKI_URL } from "../routes";
import { Awaiting, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { Article } from "./Article";
import { fileName, foldersOf } from "./catalog";
import { KINDS } from "./kinds";
import styles from "./PageScreen.module.css";
import { useCatalog, usePageText } from "./queries";

export function PageScreen() {
  const path = pagePathIn(useLocation().pathname);
  const [parameters] = useSearchParams();
  const document = useCatalog().data?.at(path);
  const page = usePageText(path);

  const header = (
    <>
      <Breadcrumbs path={path} />
      {document && <span className={styles.kind}>{KINDS[document.type].label}</span>}
    </>
  );
  return (
    <Screen title={document?.title ?? fileName(path)} header={header}>
      <Column key={path}>
        {isNotFound(page.error) ? (
          <MissingPage path={path} />
        ) : page.data === undefined ? (
          <Awaiting query={page} />
        ) : (
          <Article path={path} text={page.data} place={placeIn(parameters)} />
        )}
      </Column>
    </Screen>
  );
}

function Breadcrumbs({ path }: { path: string }) {
  const folders = foldersOf(path).map((name, depth, names) => ({
    name,
    path: names.slice(0, depth + 1).join("/"),
  }));
  return (
    <nav className={styles.breadcrumbs} aria-label="Breadcrumbs">
      <Link to={WIKI_URL}>Wiki</Link>
      {folders.map((folder) => (
        <span key={folder.path} className={styles.folder}>
          <ChevronRight size={14} />
          <Link to={folderUrl(folder.path)}>{folder.name}</Link>
        </span>
      ))}
      <ChevronRight size={14} />
      <strong>{fileName(path)}</strong>
    </nav>
  );
}

function MissingPage({ path }: { path: string }) {
  const name = fileName(path).replace(/\.md$/, "");
  return (
    <Notice icon={FileQuestionMark} title="No one has written this page yet">
      <p>
        The wiki has no <code>{path}</code>. Ask an agent to write it, or{" "}
        <Link to={searchUrl(name)}>search for “{name}”</Link>.
      </p>
    </Notice>
  );
}
