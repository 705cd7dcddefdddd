import remarkBreaks from "remark-breaks";
import { remarkLiteralMarks, remarkMentions, remarkWikiPaths } from "./chatSyntax";
import { Markdown } from "./Markdown";

export function MessageMarkdown({ text, tagged }: { text: string; tagged: readonly string[] }) {
  return (
    <Markdown
      text={text}
      remarkPlugins={[remarkLiteralMarks, remarkBreaks, remarkWikiPaths, [remarkMentions, tagged]]}
    />
  );
}
