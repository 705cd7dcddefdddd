import { api, useRead } from "../api/client";
import { useAction } from "../api/useAction";
import { TextArea, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Grid } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import type { StepProps } from "./step";

const KEYS = ["company_name", "company_description", "owner_name", "owner_role"] as const;

export function CompanyStep({ next }: StepProps) {
  const config = useRead("get", "/api/config");
  const save = useAction(
    (body: Record<string, string>, headers) => api.POST("/api/config", { body, headers }),
    ["/api/config"],
  );
  if (!config.data) return <Awaiting query={config} />;
  const field = (name: (typeof KEYS)[number]) => ({ name, defaultValue: `${config.data[name]}` });
  return (
    <Form
      action={save}
      submitLabel="Continue"
      onSubmit={(entered) => save.run(Object.fromEntries(KEYS.map((key) => [key, entered.text(key)])), next)}
    >
      <TextField
        label="Company name"
        placeholder="Dunder Mifflin"
        autoComplete="organization"
        {...field("company_name")}
      />
      <TextArea
        label="What does it do?"
        placeholder="We sell paper to small businesses, with better service than the big chains."
        hint="A sentence or two. Every agent will know it."
        {...field("company_description")}
      />
      <Grid>
        <TextField label="Your name" autoComplete="name" {...field("owner_name")} />
        <TextField label="Your role" autoComplete="organization-title" {...field("owner_role")} />
      </Grid>
    </Form>
  );
}
