import { Check } from "lucide-react";
import { type ComponentProps, type ReactNode, useState } from "react";
import { Badge } from "../ui/Badge";
import { CheckField, SelectField, TextArea, TextField } from "../ui/Field";
import { Form } from "../ui/Form";
import { Stack } from "../ui/Layout";
import { Awaiting } from "../ui/Notice";
import { type Config, useConfig, useConfiguring } from "./config";

/** The settings as they hold, with what has been typed over them. */
export type Draft = { values: Config; set: (key: string, value: string | boolean) => void };

/** Sends only what was changed, so that it undoes no change made elsewhere, and writes no default to the file. */
export function ConfigForm({ children }: { children: (draft: Draft) => ReactNode }) {
  const config = useConfig();
  const saving = useConfiguring();
  const [edits, setEdits] = useState<Record<string, string | boolean>>({});
  if (!config.data) return <Awaiting query={config} />;

  const save = () => {
    const changes = Object.entries(edits).map(([key, value]) => [
      key,
      typeof value === "string" ? value.trim() || null : value,
    ]);
    // What was typed while it saved is still to be saved.
    saving.run(Object.fromEntries(changes), () =>
      setEdits((latest) =>
        Object.fromEntries(Object.entries(latest).filter(([key, value]) => value !== edits[key])),
      ),
    );
  };
  const isEdited = Object.keys(edits).length > 0;
  const state = (
    <span role="status">
      {isEdited && <Badge tone="warning">Not saved yet</Badge>}
      {!isEdited && saving.isSuccess && (
        <Badge tone="good" icon={Check}>
          Saved. It holds from the next turn.
        </Badge>
      )}
    </span>
  );
  return (
    <Form action={saving} submitLabel="Save" beside={state} onSubmit={save}>
      <Stack gap="large">
        {children({
          values: { ...config.data, ...edits },
          set: (key, value) => setEdits((earlier) => ({ ...earlier, [key]: value })),
        })}
      </Stack>
    </Form>
  );
}

type Setting = { draft: Draft; name: string };

function bound({ values, set }: Draft, name: string) {
  return {
    value: `${values[name] ?? ""}`,
    onChange: ({ target }: { target: { value: string } }) => set(name, target.value),
  };
}

export function TextSetting({ draft, name, ...props }: Setting & ComponentProps<typeof TextField>) {
  return <TextField {...bound(draft, name)} {...props} />;
}

export function NumberSetting(props: ComponentProps<typeof TextSetting>) {
  return <TextSetting type="number" min={0} placeholder="The default" {...props} />;
}

export function ProseSetting({ draft, name, ...props }: Setting & ComponentProps<typeof TextArea>) {
  return <TextArea minRows={2} {...bound(draft, name)} {...props} />;
}

export function ChoiceSetting({ draft, name, ...props }: Setting & ComponentProps<typeof SelectField>) {
  return <SelectField {...bound(draft, name)} {...props} />;
}

export function SwitchSetting({ draft, name, ...props }: Setting & ComponentProps<typeof CheckField>) {
  return (
    <CheckField
      checked={Boolean(draft.values[name])}
      onChange={({ target }) => draft.set(name, target.checked)}
      {...props}
    />
  );
}
