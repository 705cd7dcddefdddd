import { TriangleAlert } from "lucide-react";
import { Callout, Problem } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { Row, Stack } from "../ui/Layout";
import { AT_ONCE } from "./inserts/insert";
import styles from "./PageEditor.module.css";
import { TextDiff } from "./TextDiff";
import type { Editing } from "./useEditing";

/** The way to save, below whatever stands in that way. */
export function SaveBar({ editing, isDeleted }: { editing: Editing; isDeleted: boolean }) {
  const { draft, saving, hasChanges, masked } = editing;
  return (
    <div className={styles.saveBar}>
      <div className={styles.warnings} aria-live="polite">
        {!editing.isKept && (
          <Callout tone="warning" icon={TriangleAlert}>
            The browser has no room for this draft, so it will not survive a reload. Save it before you leave.
          </Callout>
        )}
        {editing.isBehind && <Overtaken editing={editing} isDeleted={isDeleted} />}
        {masked !== null && <Secrets editing={editing} masked={masked} />}
        <Problem error={saving.error} />
      </div>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          editing.save();
        }}
      >
        <input
          aria-label="What did you change?"
          placeholder="What did you change?"
          autoComplete="off"
          value={draft.message}
          onChange={({ target }) => editing.change({ message: target.value })}
        />
        <Dialog title="Discard your draft?" trigger={<Button disabled={!hasChanges}>Discard</Button>}>
          {(close) => (
            <Form
              action={AT_ONCE}
              submitLabel="Discard draft"
              onSubmit={() => {
                editing.discard();
                close();
              }}
            >
              <TextDiff before={draft.base.text} after={draft.text} />
            </Form>
          )}
        </Dialog>
        <Button type="submit" tone="primary" disabled={!hasChanges} aria-disabled={saving.isPending}>
          {saving.isPending ? "Saving…" : draft.base.version ? "Save" : "Create page"}
        </Button>
      </form>
    </div>
  );
}

function Overtaken({ editing, isDeleted }: { editing: Editing; isDeleted: boolean }) {
  const keep = () => editing.change({ base: { ...editing.draft.base, version: null } });
  return (
    <Callout tone="warning">
      <Row>
        This page was {isDeleted ? "deleted or moved" : "changed"} after you began. Your draft is safe.
        {isDeleted ? (
          <Button onClick={keep}>Keep it as a new page</Button>
        ) : (
          <Button onClick={() => editing.setComparing(true)}>Compare and merge</Button>
        )}
      </Row>
    </Callout>
  );
}

function Secrets({ editing, masked }: { editing: Editing; masked: string }) {
  return (
    <Stack gap="small">
      <Callout tone="danger">
        <Row>
          Not saved: this seems to hold a key or a token, which would stay in the wiki’s history.
          <Button onClick={() => editing.change({ text: masked })}>Mask it</Button>
          <Button tone="danger" onClick={() => editing.save({ mayHoldSecrets: true })}>
            Save anyway
          </Button>
        </Row>
      </Callout>
      <TextDiff before={editing.draft.text} after={masked} />
    </Stack>
  );
}
