import { ImageOff } from "lucide-react";
import { type ComponentProps, createContext, use } from "react";
import { ErrorBoundary } from "react-error-boundary";
import ReactMarkdown, { type Components, type ExtraProps, type Options } from "react-markdown";
import remarkGfm from "remark-gfm";
import { WikiLink } from "../wiki/WikiLink";
import { remarkHideNothing } from "./hideNothing";
import styles from "./Markdown.module.css";
import { remarkWikilinks } from "./wikilinks";

export const EXTERNAL = /^(https?:\/\/|mailto:)/i;
const HAS_SCHEME_OR_HOST = /^([a-z][a-z\d+.-]*:|\/\/)/i;

export const SourcePath = createContext<string | undefined>(undefined);
const IsInsideLink = createContext(false);

type MarkdownProps = Pick<Options, "remarkPlugins" | "rehypePlugins" | "components"> & {
  text: string;
  /** The page that holds the text, from which its relative links start. */
  path?: string;
};

/**
 * Shows text that anyone, or any model, may have written. HTML in it stays text, links lead only to the web,
 * to mail or into the wiki, and nothing is fetched until the reader asks.
 */
export function Markdown({ text, path, remarkPlugins, rehypePlugins, components }: MarkdownProps) {
  return (
    <div className={styles.prose}>
      {/* Thousands of nested quotes overflow the parser's stack, and must not take the conversation with them. */}
      <ErrorBoundary fallback={<pre>{text}</pre>} resetKeys={[text]}>
        <SourcePath value={path}>
          <ReactMarkdown
            remarkPlugins={[remarkGfm, remarkWikilinks, remarkHideNothing, ...(remarkPlugins ?? [])]}
            rehypePlugins={rehypePlugins}
            components={{ ...COMPONENTS, ...components }}
          >
            {text}
          </ReactMarkdown>
        </SourcePath>
      </ErrorBoundary>
    </div>
  );
}

function Anchor({ node, href = "", id, title, children }: ComponentProps<"a"> & ExtraProps) {
  const from = use(SourcePath);
  const name = node?.properties.dataWikilink;
  if (use(IsInsideLink)) return children;

  const label = <IsInsideLink value>{children}</IsInsideLink>;
  if (typeof name === "string") return <WikiLink reference={{ name, from }}>{label}</WikiLink>;
  if (EXTERNAL.test(href)) {
    return (
      <a href={href} title={title} target="_blank" rel="noopener noreferrer">
        {label}
      </a>
    );
  }
  if (!href || HAS_SCHEME_OR_HOST.test(href)) return children;
  return (
    <WikiLink reference={{ href, from }} id={id}>
      {label}
    </WikiLink>
  );
}

/** An image's address could carry the office's secrets to any server, so it is offered as a link. */
function ImagePlaceholder({ src = "", alt }: ComponentProps<"img">) {
  const label = (
    <span className={styles.image} title={src}>
      <ImageOff size="1em" /> {alt || "Image"}
    </span>
  );
  return EXTERNAL.test(src) ? <Anchor href={src}>{label}</Anchor> : label;
}

function TaskBox({ checked }: ComponentProps<"input">) {
  return <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "Not done"} />;
}

const COMPONENTS: Components = { a: Anchor, img: ImagePlaceholder, input: TaskBox };
