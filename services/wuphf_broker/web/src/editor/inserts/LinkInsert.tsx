import { useState } from "react";
import { Stack } from "../../ui/Layout";
import { Awaiting } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { useCatalog } from "../../wiki/queries";
import { replaceSelection } from "../commands";
import { Choices } from "./Choices";
import type { InsertProps } from "./insert";
import { linkTo } from "./markup";
import { pagesMatching } from "./pages";

export function LinkInsert({ path, selected, onInsert }: InsertProps) {
  const words = selected.trim();
  const [typed, setTyped] = useState(words);
  const query = useCatalog();
  const catalog = query.data;
  if (!catalog) return <Awaiting query={query} />;

  const choices = pagesMatching(typed, catalog, path).map((page) => {
    const link = linkTo(page, words, path, catalog);
    // Spaces at the ends of the selection stay outside the link.
    const choose = () => onInsert(replaceSelection(selected.replace(words, () => link)));
    return { id: page.path, text: page.title, detail: page.path, choose };
  });
  return (
    <Stack>
      <SearchField label="Find a page" value={typed} onChange={({ target }) => setTyped(target.value)} />
      <Choices
        label="Pages"
        choices={choices}
        ifNone="No page has such a name. To link to one that is yet to be written, type [[its name]] in the text."
      />
    </Stack>
  );
}
