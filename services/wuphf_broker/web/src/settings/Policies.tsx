import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { List, Section } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { Entry, Removal } from "./Entry";

export function Policies() {
  const read = useRead("get", "/api/policies");
  const adding = useAction(
    (rule: string, headers) => api.POST("/api/policies", { body: { rule }, headers }),
    ["/api/policies"],
  );
  if (!read.data) return <Awaiting query={read} />;
  return (
    <Section
      title="Policies"
      hint="Standing rules, which every agent is told in every turn. Keep them few and short."
    >
      <List>
        {read.data.policies.map((policy) => (
          <Policy key={policy.id} policy={policy} />
        ))}
      </List>
      <Form
        action={adding}
        submitLabel="Add"
        onSubmit={(entered, form) => adding.run(entered.text("rule"), () => form.reset())}
      >
        <TextField
          name="rule"
          label="A new policy"
          required
          placeholder="Never quote a price without asking me."
        />
      </Form>
    </Section>
  );
}

function Policy({ policy: { id, rule } }: { policy: Schemas["Policy"] }) {
  const removing = useAction(
    () => api.DELETE("/api/policies/{policy_id}", { params: { path: { policy_id: id } } }),
    ["/api/policies"],
  );
  return (
    <Entry
      actions={
        <Removal of="this policy" action={removing}>
          {rule}
        </Removal>
      }
    >
      <p>{rule}</p>
    </Entry>
  );
}
