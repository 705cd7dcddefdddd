import { api } from "../api/client";
import type { Schemas } from "../api/types";
import { useAction } from "../api/useAction";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { FieldGroup, TextArea, TextField } from "../ui/Field";
import { type Entered, Form } from "../ui/Form";
import { Disclosure, Muted, Stack } from "../ui/Layout";
import { numbered } from "./ActionPreview";
import { ACTION_ROUTES, about, type OutsideAction } from "./actions";

type Edit = Schemas["ArgumentEdit"];

export function EditAction({ action }: { action: OutsideAction }) {
  const saving = useAction(
    (edits: Edit[], headers) =>
      api.POST("/api/actions/{action}/edit", {
        params: about(action),
        body: { version: action.version, edits },
        headers,
      }),
    ACTION_ROUTES,
  );
  const toRun = numbered(action.previews).slice(action.replies.length);
  const save = (entered: Entered, close: () => void) => {
    const edits = toRun.flatMap(([step, preview]) => editsIn(entered, step, preview));
    if (edits.length) saving.run(edits, close);
    else close();
  };
  return (
    <Dialog title={`Edit ${action.id}`} trigger={<Button>Edit</Button>} isWide>
      {(close) => (
        <Form action={saving} submitLabel="Save" onSubmit={(entered) => save(entered, close)}>
          <Muted>Saving sends nothing. Empty a field to remove its argument.</Muted>
          {toRun.map(([step, preview]) => (
            <StepFields key={step} step={step} preview={preview} />
          ))}
        </Form>
      )}
    </Dialog>
  );
}

function StepFields({ step, preview }: { step: number; preview: Schemas["StepPreview"] }) {
  return (
    <FieldGroup label={preview.title}>
      <Stack>
        {numbered(preview.arguments).map(([number, { path, text }]) => (
          <TextArea
            key={number}
            name={`${step}-${number}`}
            label={path.slice(path[0] === "data" ? 1 : 0).join(".")}
            defaultValue={text}
            minRows={1}
          />
        ))}
        <Disclosure label="Add an argument">
          <Stack>
            <TextField name={`${step}-name`} label="Its name" placeholder="cc" />
            <TextField name={`${step}-value`} label="Its value" hint="Text, or JSON." />
          </Stack>
        </Disclosure>
      </Stack>
    </FieldGroup>
  );
}

/** Only what was touched, so that the rest stays byte for byte. A field turns every line end into "\n". */
function editsIn(entered: Entered, step: number, preview: Schemas["StepPreview"]): Edit[] {
  const changed = preview.arguments.flatMap(({ path, text }, number) => {
    const [now = ""] = entered.all(`${step}-${number}`);
    return now === text.replace(/\r\n?/g, "\n") ? [] : [{ step, path, text: now || null }];
  });
  const name = entered.text(`${step}-name`);
  const path = /^(query_params|path_variables)\./.test(name) ? name : `data.${name}`;
  return name ? [...changed, { step, path: path.split("."), text: entered.text(`${step}-value`) }] : changed;
}
