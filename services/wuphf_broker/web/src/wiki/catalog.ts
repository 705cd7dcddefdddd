import type { WikiDocument } from "../api/types";

/** The wiki's files, indexed for the ways in which people refer to them. */
export class Catalog {
  readonly documents: readonly WikiDocument[];
  readonly #byPath: Map<string, WikiDocument>;
  readonly #byName = new Map<string, WikiDocument[]>();

  constructor(documents: readonly WikiDocument[]) {
    this.documents = documents;
    this.#byPath = new Map(documents.map((document) => [document.path, document]));
    for (const document of documents) {
      const name = fileName(loosely(document.path));
      const namesakes = this.#byName.get(name) ?? [];
      namesakes.push(document);
      this.#byName.set(name, namesakes);
    }
  }

  at(path: string): WikiDocument | undefined {
    return this.#byPath.get(path);
  }

  /**
   * The file whose path ends in `name`, give or take letter case and ".md". Of several, the nearest to `from`
   * wins, so that an imported vault's links stay within it; then the shortest path.
   */
  named(name: string, from = ""): WikiDocument | undefined {
    const ending = `/${loosely(name)}`;
    return this.#byName
      .get(fileName(ending))
      ?.filter(({ path }) => `/${loosely(path)}`.endsWith(ending))
      .sort(
        (a, b) => sharedFolders(b.path, from) - sharedFolders(a.path, from) || a.path.length - b.path.length,
      )[0];
  }
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export const MARKDOWN_ENDING = /\.(md|markdown)$/i;

export function isMarkdown(path: string): boolean {
  return MARKDOWN_ENDING.test(path);
}

export function foldersOf(path: string): string[] {
  return path.split("/").slice(0, -1);
}

function loosely(path: string): string {
  return path.normalize().toLowerCase().replace(MARKDOWN_ENDING, "").replaceAll(" ", "-");
}

function sharedFolders(path: string, other: string): number {
  const [ours, theirs] = [foldersOf(path), foldersOf(other)];
  const parting = ours.findIndex((folder, depth) => folder !== theirs[depth]);
  return parting === -1 ? ours.length : parting;
}
