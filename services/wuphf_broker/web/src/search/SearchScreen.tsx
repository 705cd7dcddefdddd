import { Search, SearchX, Sparkles } from "lucide-react";
import { useSearchParams } from "react-router";
import type { Hit } from "../api/types";
import { lookupUrl } from "../routes";
import { useIs } from "../session/role";
import { Button, ButtonLink } from "../ui/Button";
import { Awaiting, Notice } from "../ui/Notice";
import { Column, Screen } from "../ui/Screen";
import { SearchField } from "../ui/SearchField";
import { HitCard } from "./HitCard";
import { QUERY_CHARACTERS, useHits } from "./hits";
import { Lookup } from "./Lookup";
import styles from "./SearchScreen.module.css";

const HIT_COUNT = 30;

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
  const asked = parameters.get("ask");
  const type = SCOPES.find((scope) => scope.type === parameters.get("type"))?.type;
  const words = typed.trim();
  const isOwner = useIs("owner");

  function search(q: string, type: Hit["type"] | undefined) {
    setParameters(type ? { q, type } : { q }, { replace: true });
  }

  return (
    <Screen title="Search" icon={Search}>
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
            {isOwner && typed.trim() && asked !== typed && (
              <ButtonLink tone="primary" to={lookupUrl(typed)}>
                <Sparkles size={15} /> Answer this
              </ButtonLink>
            )}
          </div>
        </search>
        {asked && asked === typed && <Lookup question={asked} />}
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
  const search = useHits(words, HIT_COUNT, type);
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
