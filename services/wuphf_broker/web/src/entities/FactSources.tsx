import { Link } from "react-router";
import { useNames } from "../office/roster";
import { pageUrl } from "../routes";
import { day } from "../ui/format";
import { Muted, Stack } from "../ui/Layout";
import { fileName } from "../wiki/catalog";
import { useCatalog } from "../wiki/queries";
import type { Fact } from "./facts";

const MOST_SOURCES = 3;

export function FactSources({ fact }: { fact: Fact }) {
  const nameOf = useNames();
  const catalog = useCatalog().data;
  return (
    <Stack gap="small">
      {fact.sources
        .slice(-MOST_SOURCES)
        .map(({ id, quote, source_path: path, source_line, created_by, stated_at }) => (
          <Muted key={id}>
            {quote && <q>{quote}</q>}{" "}
            {path ? (
              <Link to={pageUrl(path, { line: source_line ?? undefined, quote: quote ?? undefined })}>
                {catalog?.at(path)?.title ?? fileName(path)}
              </Link>
            ) : (
              `Stated by ${nameOf(created_by)}`
            )}
            , {day(stated_at)}
          </Muted>
        ))}
    </Stack>
  );
}
