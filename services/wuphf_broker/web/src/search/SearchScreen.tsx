import { useQuery } from "@tanstack/react-query";
import { Search, SearchX } from "lucide-react";
import { useSearchParams } from "react-router";
import { useDebounce } from "use-debounce";
import { api, bodyOf } from "../api/client";
import type { Hit } from "../api/types";
import { Button } from "../ui/Button";
import { Awaiting, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { SearchField } from "../ui/SearchField";
import { HitCard } from "./HitCard";
import styles from "./SearchScreen.module.css";

const HIT_COUNT = 30;
const QUERY_CHARACTERS = 500;
const TYPING_PAUSE_MS = 150;

const SCOPES: { label: string; type?: Hit["type"] }[] = [
  { label: "All" },
  { label: "Pages", type: "page" },
  { label: "Facts", type: "fact" },
  { label: "Artifacts", type: "artifact" },
  { label: "Messages", type: "message" },
];

export function SearchScreen() {
  const [parameters, setParameters] = useSearchParams();
  const typed = parameters.get("q") ?? "";
  const type = SCOPES.find((scope) => scope.type === parameters.get("type"))?.type;
  const [words] = useDebounce(typed.trim(), TYPING_PAUSE_MS);

  function search(q: string, type: Hit["type"] | undefined) {
    setParameters(type ? { q, type } : { q }, { replace: true });
  }

  const header = (
    <>
      <Search size={18} />
      <h1>Search</h1>
    </>
  );
  return (
    <Screen title="Search" header={header}>
      <Column>
        <search>
          <SearchField
            label="Search the wiki and messages"
            autoFocus
            maxLength={QUERY_CHARACTERS}
            value={typed}
            onChange={({ target }) => search(target.value, type)}
          />
          <div className={styles.scopes}>
            {SCOPES.map((scope) => (
              <Button
                key={scope.label}
                aria-pressed={scope.type === type}
                onClick={() => search(typed, scope.type)}
              >
                {scope.label}
              </Button>
            ))}
          </div>
        </search>
        {words ? (
          <Results words={words} type={type} />
        ) : (
          <Notice icon={Search} title="Find what the office knows">
            <p>Type words or a question. Each result opens at its line or message.</p>
          </Notice>
        )}
      </Column>
    </Screen>
  );
}

function Results({ words, type }: { words: string; type: Hit["type"] | undefined }) {
  const query = { q: words, k: HIT_COUNT, type: type && [type] };
  const search = useQuery({
    queryKey: ["search", query],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/search", { params: { query }, signal })),
    // Any message or commit may change the answer, so each visit asks again.
    staleTime: 0,
    placeholderData: (previous) => previous,
  });
  if (!search.data) return <Awaiting query={search} />;

  const { hits, notices } = search.data;
  const warnings = notices.map((notice) => (
    <p key={notice} className={styles.count} role="note">
      {notice}
    </p>
  ));
  if (!hits.length) {
    return (
      <Notice icon={SearchX} title="Nothing found">
        <p role="status">Try other words{type && ", or choose All"}.</p>
        {warnings}
      </Notice>
    );
  }
  return (
    <>
      <p className={styles.count} role="status">
        {hits.length === HIT_COUNT && "The best "}
        {hits.length} {hits.length === 1 ? "result" : "results"}
      </p>
      {warnings}
      <ol className={styles.hits} aria-label="Results">
        {hits.map((hit, rank) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a hit has no id, and a long line gives several
          <li key={rank}>
            <HitCard hit={hit} words={words} />
          </li>
        ))}
      </ol>
    </>
  );
}
