import { slug } from "github-slugger";
import { useEffect, useRef } from "react";
import { useLocation } from "react-router";
import rehypeSlug from "rehype-slug";
import remarkBreaks from "remark-breaks";
import type { PluggableList } from "unified";
import { remarkHideBriefMarkers } from "../markdown/briefMarkers";
import { rehypeCitedLines } from "../markdown/citedLines";
import { Markdown } from "../markdown/Markdown";
import type { Place } from "../routes";
import styles from "./Article.module.css";
import { fileName } from "./catalog";
import { type FrontMatter, splitFrontMatter } from "./frontMatter";

// Keeps a heading's id from clashing with the page's own. Footnotes already carry it.
const ID_PREFIX = "user-content-";
const MARKDOWN_FILE = /\.(md|markdown)$/i;
// The blank lines before it are kept apart, since line numbers depend on them.
const LEADING_TITLE = /^(\s*)# .*/;
const ARTIFACTS = "wiki/artifacts/";

export function Article({ path, text, place }: { path: string; text: string; place: Place }) {
  const article = useScrollTo(place.section);
  if (text.includes("\0")) return <p>This file is not text. Open it from the wiki’s folder on disk.</p>;
  if (!MARKDOWN_FILE.test(path)) {
    return (
      <article ref={article}>
        <PlainText text={text} line={place.line} />
      </article>
    );
  }

  const { frontMatter, body } = splitFrontMatter(text);
  const title = LEADING_TITLE.exec(body)?.[0];
  const lines = place.line ? { first: place.line, last: place.end ?? place.line } : undefined;
  const rehypePlugins: PluggableList = [
    [rehypeSlug, { prefix: ID_PREFIX }],
    [rehypeCitedLines, lines],
  ];
  return (
    <article ref={article} className={styles.article}>
      <header>
        {title ? (
          <Markdown text={title} path={path} rehypePlugins={rehypePlugins} />
        ) : (
          <h1>{fileName(path).replace(MARKDOWN_FILE, "")}</h1>
        )}
      </header>
      {frontMatter && (
        <Properties
          path={path}
          frontMatter={frontMatter}
          isCited={!!lines && lines.first <= frontMatter.lineCount}
        />
      )}
      <Markdown
        text={body.replace(LEADING_TITLE, "$1")}
        path={path}
        // An artifact is often a transcript, where each line is another speaker's.
        remarkPlugins={path.startsWith(ARTIFACTS) ? [remarkBreaks] : [remarkHideBriefMarkers]}
        rehypePlugins={rehypePlugins}
      />
    </article>
  );
}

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
function useScrollTo(section: string | undefined) {
  const article = useRef<HTMLElement>(null);
  const visit = useLocation();
  // biome-ignore lint/correctness/useExhaustiveDependencies: following the same link again scrolls again
  useEffect(() => {
    if (section) {
      const id = section.startsWith(ID_PREFIX) ? section : ID_PREFIX + slug(section);
      document.getElementById(id)?.scrollIntoView();
    } else {
      article.current?.querySelector("[data-cited]")?.scrollIntoView({ block: "center" });
    }
  }, [section, visit]);
  return article;
}

type PropertiesProps = { path: string; frontMatter: FrontMatter; isCited: boolean };

function Properties({ path, frontMatter, isCited }: PropertiesProps) {
  const filled = frontMatter.properties.filter(([, values]) => values.length);
  if (!filled.length) return null;
  return (
    <dl className={styles.properties} data-cited={isCited || undefined}>
      {filled.map(([name, values]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            <Markdown text={values.join(", ")} path={path} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
