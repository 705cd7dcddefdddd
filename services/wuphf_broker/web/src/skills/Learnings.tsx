import { keepPreviousData } from "@tanstack/react-query";
import { Lightbulb } from "lucide-react";
import { useState } from "react";
import { useDebounce } from "use-debounce";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Actor } from "../office/Actor";
import { slugOf } from "../office/roster";
import { Badge, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { SelectField, TextArea, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { inWords } from "../ui/format";
import { List, Muted, Row, Stack } from "../ui/Layout";
import { Awaiting, Notice } from "../ui/Notice";
import { SearchField } from "../ui/SearchField";

type Learning = Schemas["Learning"];

const TYPES: Learning["type"][] = ["preference", "pitfall", "pattern", "operational", "tool", "architecture"];
const MOST_SHOWN = 100;
const TYPING_PAUSE_MS = 150;

export function Learnings() {
  const [typed, setTyped] = useState("");
  const [query] = useDebounce(typed.trim(), TYPING_PAUSE_MS);
  const read = useRead(
    "get",
    "/api/learning/search",
    { params: { query: { query, limit: MOST_SHOWN } } },
    { placeholderData: keepPreviousData },
  );
  return (
    <Stack>
      <SearchField
        label="Search the learnings"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {!read.data && <Awaiting query={read} />}
      {read.data?.learnings.length === 0 && (
        <Notice icon={Lightbulb} title={query ? "No learning matches" : "No learnings yet"}>
          <p>Agents note what they find out. What you add yourself never fades.</p>
        </Notice>
      )}
      <List>
        {read.data?.learnings.map((learning) => (
          <LearningRow key={learning.id} learning={learning} />
        ))}
      </List>
      <Row>
        <NewLearning />
      </Row>
    </Stack>
  );
}

function LearningRow({ learning }: { learning: Learning }) {
  const retracting = useAction(
    (_: void, headers) => api.POST("/api/learning/retract", { body: { id: learning.id }, headers }),
    ["/api/learning/"],
  );
  return (
    <li>
      <Stack gap="small">
        <p>{learning.insight}</p>
        <Row justify="between">
          <Row>
            <Badge tone={learning.trusted ? "good" : "neutral"}>{inWords(learning.type)}</Badge>
            <Muted>
              <Actor actor={learning.created_by} /> · for {learning.scope} · confidence{" "}
              {learning.effective_confidence} of 10
            </Muted>
          </Row>
          <Button tone="quiet" disabled={retracting.isPending} onClick={() => retracting.run()}>
            Retract
          </Button>
        </Row>
        <Problem error={retracting.error} />
      </Stack>
    </li>
  );
}

function NewLearning() {
  const recording = useAction(
    (body: Schemas["Stated"], headers) => api.POST("/api/learning/record", { body, headers }),
    ["/api/learning/"],
  );
  return (
    <Dialog title="Add a learning" trigger={<Button>Add a learning</Button>}>
      {(close) => (
        <Form
          action={recording}
          submitLabel="Add"
          onSubmit={(entered) => {
            const stated = {
              insight: entered.text("insight"),
              key: slugOf(entered.text("key"), "learning"),
              type: entered.text("type"),
            };
            recording.run(stated as Schemas["Stated"], close);
          }}
        >
          <TextArea name="insight" label="What the team should know" required />
          <TextField
            name="key"
            label="Short name"
            hint="It replaces an earlier learning of that name and type"
            required
          />
          <SelectField name="type" label="Type" options={TYPES.map((type) => [type, inWords(type)])} />
        </Form>
      )}
    </Dialog>
  );
}
