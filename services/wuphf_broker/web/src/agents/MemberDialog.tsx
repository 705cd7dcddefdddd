import type { ReactElement } from "react";
import { api } from "../api/client";
import type { Member, Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { PROVIDERS, type ProviderKind } from "../office/providers";
import { ROSTER, slugOf, useRoster } from "../office/roster";
import { Button } from "../ui/Button";
import { Confirm, Dialog } from "../ui/Dialog";
import { CheckField, FieldGroup, SelectField, TextArea, TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { Grid } from "../ui/Layout";

type Change = Schemas["MemberChange"];

/** Without a member, it adds one. */
export function MemberDialog({ member, trigger }: { member?: Member; trigger: ReactElement }) {
  return (
    <Dialog title={member ? `Edit ${member.name}` : "Add an agent"} trigger={trigger}>
      {(close) => <MemberForm member={member} close={close} />}
    </Dialog>
  );
}

function MemberForm({ member, close }: { member?: Member; close: () => void }) {
  const canLeave = member?.slug !== useRoster().data?.lead && member;
  const saving = useAction(
    (body: Change, headers) => api.POST("/api/office-members", { body, headers }),
    ROSTER,
  );
  return (
    <Form
      action={saving}
      submitLabel={member ? "Save" : "Add"}
      beside={canLeave && <RemoveMember member={canLeave} />}
      onSubmit={(entered) => saving.run(changeIn(entered, member), close)}
    >
      <Grid>
        <TextField name="name" label="Name" required defaultValue={member?.name} />
        {!member && <TextField name="slug" label="Handle" placeholder="From the name" />}
      </Grid>
      <TextField
        name="role"
        label="Role"
        hint="Every agent is told this."
        required
        defaultValue={member?.role}
      />
      {!member?.bridge && <ModelFields member={member} />}
      <FieldGroup label="It may">
        {!member?.bridge && <ResearchFields member={member} />}
        <CheckField
          name="hears_outsiders"
          label="Answer guests and bridged chats with its own shell"
          hint="Only for OpenClaw and Hermes, which otherwise do not hear them."
          defaultChecked={member?.hears_outsiders}
        />
        {canLeave && <CheckField name="enabled" label="Take turns" defaultChecked={!canLeave.disabled} />}
      </FieldGroup>
      {member && !canLeave && <input type="hidden" name="enabled" />}
    </Form>
  );
}

function ModelFields({ member }: { member?: Member }) {
  return (
    <>
      <TextArea
        name="instructions"
        label="Instructions"
        hint="Only this agent is told these."
        defaultValue={member?.instructions}
      />
      <Grid>
        <SelectField
          name="kind"
          label="Provider"
          options={[["", "The office’s"], ...PROVIDERS]}
          defaultValue={member?.provider.kind ?? ""}
        />
        <TextField
          name="model"
          label="Model"
          placeholder="The provider’s"
          defaultValue={member?.provider.model}
        />
      </Grid>
    </>
  );
}

function ResearchFields({ member }: { member?: Member }) {
  return (
    <>
      <CheckField
        name="research"
        value="fetch"
        label="Read web pages"
        defaultChecked={member?.research.includes("fetch")}
      />
      <CheckField
        name="research"
        value="search"
        label="Search the web"
        defaultChecked={member?.research.includes("search")}
      />
    </>
  );
}

function changeIn(entered: Entered, member: Member | undefined): Change {
  return {
    action: member ? "update" : "create",
    slug: member?.slug ?? slugOf(entered.text("slug") || entered.text("name"), "agent"),
    name: entered.text("name"),
    role: entered.text("role"),
    instructions: entered.text("instructions"),
    provider: { kind: (entered.text("kind") as ProviderKind) || null, model: entered.text("model") },
    research: entered.all("research") as Member["research"],
    hears_outsiders: entered.has("hears_outsiders"),
    disabled: member && !entered.has("enabled"),
  };
}

function RemoveMember({ member: { slug, name } }: { member: Member }) {
  const removing = useAction(
    (_: void, headers) => api.POST("/api/office-members", { body: { action: "remove", slug }, headers }),
    ROSTER,
  );
  return (
    <Confirm
      title={`Remove ${name}?`}
      trigger={<Button tone="danger">Remove</Button>}
      confirmLabel="Remove"
      action={removing}
    >
      Its messages, pages and notebook are kept.
    </Confirm>
  );
}
