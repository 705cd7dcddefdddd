import { Users } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import { counted, inWords } from "../ui/format";
import { List, Muted, Row, Section, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { SearchField } from "../ui/SearchField";
import { entityUrl } from "./facts";

const MOST_OF_A_KIND = 50;

export function EntityList() {
  const read = useRead("get", "/api/entity/briefs");
  const [filter, setFilter] = useState("");
  if (!read.data) return <Awaiting query={read} />;
  if (!read.data.briefs.length) {
    return (
      <Notice icon={Users} title="No people, companies or projects yet">
        <p>Drop a transcript or an email into a channel. The office reads who and what it is about.</p>
      </Notice>
    );
  }
  const matches = read.data.briefs
    .filter(({ title }) => title.toLowerCase().includes(filter.trim().toLowerCase()))
    .sort((a, b) => b.fact_count - a.fact_count);
  return (
    <Stack gap="large">
      <SearchField label="Filter by name" value={filter} onChange={({ target }) => setFilter(target.value)} />
      {!matches.length && <Muted>No name matches.</Muted>}
      {[...Map.groupBy(matches, ({ kind }) => kind)].map(([kind, briefs]) => (
        <Section
          key={kind}
          title={inWords(kind)}
          hint={
            briefs.length > MOST_OF_A_KIND &&
            `The ${MOST_OF_A_KIND} best known of ${briefs.length.toLocaleString()}`
          }
        >
          <List>
            {briefs.slice(0, MOST_OF_A_KIND).map((brief) => (
              <li key={brief.slug}>
                <Row justify="between">
                  <Link to={entityUrl(brief)}>{brief.title}</Link>
                  <Muted>{counted(brief.fact_count, "fact")}</Muted>
                </Row>
              </li>
            ))}
          </List>
        </Section>
      ))}
    </Stack>
  );
}
