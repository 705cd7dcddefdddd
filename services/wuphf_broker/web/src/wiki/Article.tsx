import { slug } from "github-slugger";
import { memo, type RefObject, useEffect, useRef } from "react";
import { useLocation } from "react-router";
import rehypeSlug from "rehype-slug";
import remarkBreaks from "remark-breaks";
import type { PluggableList } from "unified";
import type { EntityRef } from "../entities/facts";
import { CITATIONS, rehypeCitations } from "../markdown/Citation";
import { rehypeCitedLines } from "../markdown/citedLines";
import { Markdown } from "../markdown/Markdown";
import { remarkHideMarkers } from "../markdown/markers";
import type { Place } from "../routes";
import styles from "./Article.module.css";
import { fileName, isMarkdown, MARKDOWN_ENDING } from "./catalog";
import { splitFrontMatter } from "./frontMatter";
import { Infobox } from "./Infobox";
import { isArtifact } from "./paths";

// Keeps a heading's id from clashing with the page's own. Footnotes already carry it.
const ID_PREFIX = "user-content-";
// The blank lines before it are kept apart, since line numbers depend on them.
const LEADING_TITLE = /^(\s*)# .*/;

export type Heading = { id: string; text: string; level: number };

type ArticleProps = {
  path: string;
  text: string;
  place: Place;
  entity?: EntityRef;
  onHeadings?: (headings: Heading[]) => void;
};

export function Article({ path, text, place, entity, onHeadings }: ArticleProps) {
  const article = useRef<HTMLElement>(null);
  useScrollTo(article, place.section);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the headings are read from what the text became
  useEffect(() => {
    const found = [...(article.current?.querySelectorAll("h2[id], h3[id]") ?? [])];
    onHeadings?.(
      found.map(({ id, textContent: text, tagName }) => ({ id, text, level: Number(tagName[1]) })),
    );
  }, [text, onHeadings]);

  if (text.includes("\0")) return <p>This file is not text. Open it from the wiki’s folder on disk.</p>;
  if (!isMarkdown(path)) {
    return (
      <article ref={article}>
        <PlainText text={text} line={place.line} />
      </article>
    );
  }

  const { frontMatter, body } = splitFrontMatter(text);
  const title = LEADING_TITLE.exec(body)?.[0];
  const { line, end, quote } = place;
  return (
    <article ref={article} className={styles.article}>
      <header>
        {title ? (
          <Prose path={path} text={title} line={line} end={end} />
        ) : (
          <h1>{fileName(path).replace(MARKDOWN_ENDING, "")}</h1>
        )}
      </header>
      <Infobox
        path={path}
        properties={frontMatter?.properties ?? []}
        entity={entity}
        isCited={(line ?? Infinity) <= (frontMatter?.lineCount ?? 0)}
      />
      <Prose path={path} text={body.replace(LEADING_TITLE, "$1")} line={line} end={end} quote={quote} />
    </article>
  );
}

/** Parsing a long page takes a while, and all that is around it changes more often than it does. */
const Prose = memo(function Prose({ path, text, line, end, quote }: { path: string; text: string } & Place) {
  const rehypePlugins: PluggableList = [
    [rehypeSlug, { prefix: ID_PREFIX }],
    rehypeCitations,
    [rehypeCitedLines, line ? { first: line, last: end ?? line, quote } : undefined],
  ];
  // An artifact is often a transcript, where each line is another speaker's.
  const remarkPlugins = [isArtifact(path) ? remarkBreaks : remarkHideMarkers];
  return (
    <Markdown
      text={text}
      path={path}
      remarkPlugins={remarkPlugins}
      rehypePlugins={rehypePlugins}
      components={CITATIONS}
    />
  );
});

function PlainText({ text, line = 0 }: { text: string; line?: number }) {
  const lines = text.split(/(?<=\n)/);
  return (
    <pre className={styles.plain}>
      {line > 0 && lines.slice(0, line - 1).join("")}
      {line > 0 && <mark data-cited>{lines[line - 1]}</mark>}
      {lines.slice(line).join("")}
    </pre>
  );
}

/** Scrolls to the section, or else to the cited lines: once a visit, and not when the text changes under the reader. */
function useScrollTo(article: RefObject<HTMLElement | null>, section: string | undefined): void {
  const visit = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: following the same link again scrolls again
  useEffect(() => {
    if (section) {
      (
        document.getElementById(ID_PREFIX + slug(section)) ?? document.getElementById(section)
      )?.scrollIntoView();
    } else {
      article.current?.querySelector("[data-cited]")?.scrollIntoView({ block: "center" });
    }
  }, [section, visit]);
}
