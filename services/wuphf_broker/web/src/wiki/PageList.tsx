import { BookOpen, Folder, SearchX } from "lucide-react";
import { useState } from "react";
import { Link, useSearchParams } from "react-router";
import type { WikiDocument } from "../api/types";
import { pageUrl, searchUrl } from "../routes";
import { Button } from "../ui/Button";
import { Awaiting, Notice } from "../ui/Notice";
import { SearchField } from "../ui/SearchField";
import { fileName, foldersOf } from "./catalog";
import { KINDS } from "./kinds";
import styles from "./PageList.module.css";
import { useCatalog } from "./queries";

// A wiki may hold tens of thousands of files, which no browser lays out at once.
const BATCH = 300;
const ORDER = ["page", "notebook", "artifact"];

export function PageList() {
  const catalog = useCatalog();
  return catalog.data ? <Pages documents={catalog.data.documents} /> : <Awaiting query={catalog} />;
}

function Pages({ documents }: { documents: readonly WikiDocument[] }) {
  const [parameters, setParameters] = useSearchParams();
  const [limit, setLimit] = useState(BATCH);
  const filter = parameters.get("filter") ?? "";
  const wanted = filter.trim().toLowerCase();
  const matches = documents
    .filter(({ title, path }) => `${title}\n${path}`.toLowerCase().includes(wanted))
    .sort((a, b) => ORDER.indexOf(a.type) - ORDER.indexOf(b.type));

  if (!documents.length) {
    return (
      <Notice icon={BookOpen} title="The wiki is empty">
        <p>Ask an agent to write something down, or bring in your own notes:</p>
        <code>wuphf import ~/notes --to team/notes</code>
      </Notice>
    );
  }
  return (
    <>
      <SearchField
        label="Filter by title or path"
        value={filter}
        onChange={({ target }) =>
          setParameters(target.value ? { filter: target.value } : {}, { replace: true })
        }
      />
      {byFolder(matches, limit).map(([folder, files]) => (
        <FolderSection key={folder} folder={folder} files={files} />
      ))}
      {matches.length > limit && (
        <p className={styles.more}>
          <Button onClick={() => setLimit(limit + BATCH)}>
            Show more ({(matches.length - limit).toLocaleString()} left)
          </Button>
        </p>
      )}
      {!matches.length && (
        <Notice icon={SearchX} title="No title or path matches">
          <Link to={searchUrl(filter)}>Search inside the pages</Link>
        </Notice>
      )}
    </>
  );
}

function FolderSection({ folder, files }: { folder: string; files: WikiDocument[] }) {
  return (
    <section className={styles.folder}>
      <h2>
        <Folder size={15} /> {folder || "Top level"}
      </h2>
      <ul>
        {files.map(({ path, title, type }) => {
          const Icon = KINDS[type].icon;
          return (
            <li key={path}>
              <Link to={pageUrl(path)} title={fileName(path)}>
                <Icon size={16} /> <span>{title}</span>
              </Link>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

/** The first `limit` documents, with each folder's kept together. */
function byFolder(documents: WikiDocument[], limit: number): [string, WikiDocument[]][] {
  const folders = new Map<string, WikiDocument[]>();
  for (const document of documents.slice(0, limit)) {
    const folder = foldersOf(document.path).join("/");
    folders.set(folder, [...(folders.get(folder) ?? []), document]);
  }
  return [...folders];
}
