import { Fragment, type ReactNode } from "react";
import { useLocation, useSearchParams } from "react-router";
import { entityAt } from "../entities/facts";
import { folderUrl, type PageView, pagePathIn, pageUrl, pageViewUrl, WIKI_URL } from "../routes";
import { useIs } from "../session/role";
import { Breadcrumbs } from "../ui/Breadcrumbs";
import { deferred } from "../ui/deferred";
import { Screen } from "../ui/Screen";
import { Tabs } from "../ui/Tabs";
import { fileName, foldersOf } from "./catalog";
import { History } from "./History";
import { isEditable } from "./paths";
import { useArticle } from "./queries";
import { Reading } from "./Reading";

const PageEditor = deferred(() => import("../editor/PageEditor"), "PageEditor");
const Upkeep = deferred(() => import("../upkeep/Upkeep"), "Upkeep");
const FactTimeline = deferred(() => import("../entities/FactTimeline"), "FactTimeline");
const EntityGraph = deferred(() => import("../entities/EntityGraph"), "EntityGraph");

export function PageScreen() {
  const path = pagePathIn(useLocation().pathname);
  const asked = useSearchParams()[0].get("view");
  const article = useArticle(path).data;
  const isOwner = useIs("owner");
  const entity = entityAt(path, article?.entity);

  const views: { view?: PageView; label: string; content: ReactNode }[] = [
    { label: "Read", content: <Reading path={path} entity={entity} /> },
    { view: "edit", label: "Edit", content: isEditable(path) && <PageEditor path={path} /> },
    { view: "upkeep", label: "Upkeep", content: isOwner && isEditable(path) && <Upkeep path={path} /> },
    { view: "facts", label: "Facts", content: entity && <FactTimeline entity={entity} /> },
    { view: "graph", label: "Graph", content: entity && <EntityGraph entity={entity} /> },
    { view: "history", label: "History", content: isOwner && <History path={path} /> },
  ];
  const offered = views.filter(({ content }) => content);
  const current = offered.find(({ view }) => view === asked) ?? offered[0];
  const tabs = offered.map(({ view, label }) => ({
    label,
    to: view ? pageViewUrl(path, view) : pageUrl(path),
    isCurrent: view === current?.view,
  }));
  const folders = foldersOf(path).map(
    (name, depth, names) => [name, folderUrl(names.slice(0, depth + 1).join("/"))] as const,
  );

  return (
    <Screen
      title={article?.title ?? fileName(path)}
      header={
        <Breadcrumbs trail={[["Wiki", WIKI_URL], ...folders]} here={article?.title ?? fileName(path)} />
      }
    >
      <Tabs label="Views of the page" tabs={tabs} />
      <Fragment key={path}>{current?.content}</Fragment>
    </Screen>
  );
}
