import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import { api, bodyOf } from "../../api/client";
import type { Hit } from "../../api/types";
import { TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { Disclosure, Muted, Stack } from "../../ui/Layout";
import { Awaiting } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { insertCited } from "../commands";
import { Choices } from "./Choices";
import { AT_ONCE, type InsertProps } from "./insert";
import { freeLabel, passageSource, sourceName, webSource } from "./markup";

const QUERY_CHARACTERS = 500;
const TYPING_PAUSE_MS = 150;
const HIT_COUNT = 6;
const CITABLE: Hit["type"][] = ["artifact", "page"];

export function CitationInsert({ path, selected, onInsert }: InsertProps) {
  const [typed, setTyped] = useState(selected.trim().slice(0, QUERY_CHARACTERS));
  const [words] = useDebounce(typed.trim(), TYPING_PAUSE_MS);

  function cite(source: string) {
    onInsert((state) => {
      const label = freeLabel(state.doc.toString());
      return insertCited(label, `${label}: ${source}`)(state);
    });
  }
  return (
    <Stack>
      <SearchField
        label="Find a passage"
        maxLength={QUERY_CHARACTERS}
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {words ? (
        <Passages words={words} path={path} onChoose={(hit) => cite(passageSource(hit, path))} />
      ) : (
        <Muted>
          Search the office’s sources and pages. The passage that you choose is quoted in a footnote.
        </Muted>
      )}
      <Disclosure label="Cite a web page instead">
        <Form
          action={AT_ONCE}
          submitLabel="Insert"
          onSubmit={(entered) =>
            cite(webSource(new URL(entered.text("address")), entered.text("title"), entered.text("quote")))
          }
        >
          <TextField
            label="Address"
            name="address"
            type="url"
            required
            pattern="https?://.+"
            placeholder="https://"
          />
          <TextField label="Title" name="title" />
          <TextField label="Quote" name="quote" />
        </Form>
      </Disclosure>
    </Stack>
  );
}

function Passages({ words, path, onChoose }: { words: string; path: string; onChoose: (hit: Hit) => void }) {
  const query = { q: words, k: HIT_COUNT, type: CITABLE };
  const search = useQuery({
    queryKey: ["search", query],
    queryFn: ({ signal }) => bodyOf(api.GET("/api/search", { params: { query }, signal })),
    staleTime: 0,
    placeholderData: (previous) => previous,
  });
  if (!search.data) return <Awaiting query={search} />;

  const choices = search.data.hits
    .filter((hit) => hit.path !== path)
    .map((hit, rank) => ({
      id: `${rank}`,
      text: hit.text,
      detail: `${sourceName(hit)} · line ${hit.line}`,
      choose: () => onChoose(hit),
    }));
  return <Choices label="Passages" choices={choices} ifNone="No passage was found. Try other words." />;
}
