import { isMarkdown } from "./catalog";

const TEAM = "team/";

/** Sources, logs and notebooks have their own writers. */
export function isEditable(path: string): boolean {
  return path.startsWith(TEAM) && path.endsWith(".md");
}

/** Where a page of this name would be written. */
export function editablePath(name: string): string {
  const path = name.replace(/^\/+/, "");
  return `${path.startsWith(TEAM) ? "" : TEAM}${path}${isMarkdown(path) ? "" : ".md"}`;
}

export function notebookOwner(path: string): string | undefined {
  return /^agents\/([^/]+)\/notebook\//.exec(path)?.[1];
}

export function isArtifact(path: string): boolean {
  return path.startsWith("wiki/artifacts/");
}
