import { useState } from "react";
import { api, bodyOf, useRead } from "../../api/client";
import type { Schemas } from "../../api/types";
import { useAction } from "../../api/useAction";
import { Button } from "../../ui/Button";
import { SelectField, TextField } from "../../ui/Field";
import { Form } from "../../ui/Form";
import { counted, inWords } from "../../ui/format";
import { Disclosure, Row, Stack } from "../../ui/Layout";
import { Awaiting } from "../../ui/Notice";
import { SearchField } from "../../ui/SearchField";
import { insertCited } from "../commands";
import { Choices } from "./Choices";
import type { InsertProps } from "./insert";

type Entity = Schemas["BriefSummary"];
type CitedFact = Schemas["CitedFact"];
type FactProps = { path: string; onChoose: (fact: CitedFact) => void };

const MOST_ENTITIES = 6;
const KINDS = ["people", "companies", "customers", "projects", "teams", "workspaces", "topics"];

export function FactInsert({ path, onInsert }: InsertProps) {
  const [entity, setEntity] = useState<Entity>();
  const insert = ({ sentence, footnote }: CitedFact) => onInsert(insertCited(sentence, footnote));
  return (
    <Stack>
      {entity ? (
        <>
          <Row justify="between">
            <strong>{entity.title}</strong>
            <Button tone="quiet" autoFocus onClick={() => setEntity(undefined)}>
              Choose another
            </Button>
          </Row>
          <KnownFacts entity={entity} path={path} onChoose={insert} />
        </>
      ) : (
        <Entities onChoose={setEntity} />
      )}
      <Disclosure label="Record a new fact instead">
        <NewFact entity={entity} path={path} onChoose={insert} />
      </Disclosure>
    </Stack>
  );
}

function Entities({ onChoose }: { onChoose: (entity: Entity) => void }) {
  const [typed, setTyped] = useState("");
  const entities = useRead("get", "/api/entity/briefs");
  const choices = entities.data?.briefs
    .filter(({ title, fact_count }) => fact_count && title.toLowerCase().includes(typed.trim().toLowerCase()))
    .slice(0, MOST_ENTITIES)
    .map((entity) => ({
      id: `${entity.kind}/${entity.slug}`,
      text: entity.title,
      detail: `${inWords(entity.kind)} · ${counted(entity.fact_count, "fact")}`,
      choose: () => onChoose(entity),
    }));
  return (
    <>
      <SearchField
        label="Who or what is it about?"
        autoFocus
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {choices ? (
        <Choices
          label="Entities"
          choices={choices}
          ifNone="The office knows no such facts yet. Record one below."
        />
      ) : (
        <Awaiting query={entities} />
      )}
    </>
  );
}

function KnownFacts({ entity: { kind, slug }, path, onChoose }: FactProps & { entity: Entity }) {
  const cited = useRead("get", "/api/entity/citations", { params: { query: { kind, slug, path } } });
  if (!cited.data) return <Awaiting query={cited} />;
  const choices = cited.data.facts
    .toReversed()
    .map((fact) => ({ id: fact.id, text: fact.text, choose: () => onChoose(fact) }));
  return <Choices label="Facts" choices={choices} ifNone="None of its facts holds now. Record one below." />;
}

function NewFact({ entity, path, onChoose }: FactProps & { entity: Entity | undefined }) {
  const record = useAction(
    async (claim: { entity_kind: string; entity_slug: string; fact: string }, headers) => {
      const body = { ...claim, negated: false, supersedes: [] };
      const recorded = await bodyOf(api.POST("/api/entity/fact", { body, headers }));
      const query = { kind: recorded.entity_kind, slug: recorded.entity_slug, path };
      const { facts } = await bodyOf(api.GET("/api/entity/citations", { params: { query } }));
      const cited = facts.find(({ id }) => id === recorded.fact_id);
      if (!cited) throw new Error("The office has this fact, but as one that does not hold now.");
      return cited;
    },
    ["/api/entity/"],
  );
  return (
    <Form
      action={record}
      submitLabel="Record and insert"
      onSubmit={(entered) =>
        record.run(
          {
            entity_kind: entity?.kind ?? entered.text("kind"),
            entity_slug: entity?.slug ?? entered.text("name"),
            fact: entered.text("fact"),
          },
          onChoose,
        )
      }
    >
      {!entity && (
        <>
          <TextField label="Name" name="name" required />
          <SelectField label="Kind" name="kind" options={KINDS.map((kind) => [kind, inWords(kind)])} />
        </>
      )}
      <TextField
        label="Fact"
        name="fact"
        required
        hint="One sentence. It is recorded at once as stated by you, whether or not you save the page."
      />
    </Form>
  );
}
