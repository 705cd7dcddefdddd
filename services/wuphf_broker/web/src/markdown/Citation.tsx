import { PreviewCard } from "@base-ui/react/preview-card";
import type { Element, Root } from "hast";
import { toString as textOf } from "hast-util-to-string";
import { type ComponentProps, use } from "react";
import type { Components, ExtraProps } from "react-markdown";
import { Link } from "react-router";
import { EXIT, visit } from "unist-util-visit";
import { pageUrl } from "../routes";
import { resolve } from "../wiki/links";
import { useCatalog } from "../wiki/queries";
import styles from "./Citation.module.css";
import { EXTERNAL, SourcePath } from "./Markdown";

const MOST_SHOWN = 700;
// A brief's footnote gives each of its sources as “quote” [label](link).
const FIRST_QUOTE = /^“(.*)”\s*$/s;

type Note = { dataNote: string; dataHref?: string; dataQuote?: string };

/** Gives each footnote's mark what the footnote says, and its first source. */
export function rehypeCitations() {
  return (tree: Root) => {
    const notes = new Map<string, Note>();
    visit(tree, { tagName: "li" }, (item) => {
      if (item.properties.id) notes.set(`#${item.properties.id}`, noteOf(item));
    });
    visit(tree, { tagName: "sup" }, (mark) => {
      const [link] = mark.children;
      if (link?.type === "element") Object.assign(mark.properties, notes.get(`${link.properties.href}`));
    });
  };
}

function noteOf(item: Element): Note {
  const note: Note = { dataNote: textOf(item).replace(/↩\d*/g, "").trim().slice(0, MOST_SHOWN) };
  visit(item, { tagName: "a" }, ({ properties: { href } }, index, parent) => {
    if (typeof href !== "string" || href.startsWith("#") || EXTERNAL.test(href)) return;
    note.dataHref = href;
    note.dataQuote = FIRST_QUOTE.exec(parent?.children.slice(0, index).map(textOf).join("") ?? "")?.[1];
    return EXIT;
  });
  return note;
}

/** Shows its source on hover or focus. It opens the source if that is in the wiki, and else its footnote. */
function Citation({ node }: ComponentProps<"sup"> & ExtraProps) {
  const from = use(SourcePath);
  const catalog = useCatalog().data;
  const { dataNote, dataHref, dataQuote: quote } = (node?.properties ?? {}) as Partial<Note>;
  const [link] = node?.children ?? [];
  if (link?.type !== "element") return null;

  const href = dataHref ?? `${link.properties.href}`;
  const source = catalog && resolve({ href, from }, catalog);
  const number = textOf(link);
  return (
    <sup className={styles.mark}>
      <PreviewCard.Root>
        <PreviewCard.Trigger
          delay={150}
          id={`${link.properties.id}`}
          aria-label={`Source ${number}`}
          render={<Link to={source?.path ? pageUrl(source.path, { ...source.place, quote }) : href} />}
        >
          [{number}]
        </PreviewCard.Trigger>
        <PreviewCard.Portal>
          <PreviewCard.Positioner side="bottom" align="start" alignOffset={-24} sideOffset={8}>
            <PreviewCard.Popup className={styles.card} role="tooltip">
              {dataNote}
              {dataHref && <small>{source?.document?.title ?? source?.path}</small>}
            </PreviewCard.Popup>
          </PreviewCard.Positioner>
        </PreviewCard.Portal>
      </PreviewCard.Root>
    </sup>
  );
}

/** Goes with `rehypeCitations`. */
export const CITATIONS: Components = { sup: Citation };
