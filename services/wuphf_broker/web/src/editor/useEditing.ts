import { useQueryClient } from "@tanstack/react-query";
import { useState } from "react";
import { refreshRoutes } from "../api/cache";
import { api, bodyOf } from "../api/client";
import { ApiError } from "../api/errors";
import { useAction } from "../api/useAction";
import { fileName } from "../wiki/catalog";
import { plainText, withBytesOf } from "./bytes";
import { readSource, type Source, writeSource } from "./source";
import { type Draft, useDraft } from "./useDraft";

export type Editing = ReturnType<typeof useEditing>;

/** A draft on its way into the wiki. Until something is typed there is none, and the text follows `latest`. */
export function useEditing(path: string, latest: Source, onSaved: () => void) {
  const { draft: kept, isKept, revise } = useDraft(path);
  const cache = useQueryClient();
  const untouched = { base: latest, text: plainText(latest.text), message: "" };
  const draft = kept ?? untouched;
  const [isComparing, setComparing] = useState(false);
  const [masked, setMasked] = useState<{ of: string; text: string } | null>(null);

  function change(changes: Partial<Draft>) {
    setComparing(false);
    revise((current) => {
      const next = { ...(current ?? untouched), ...changes };
      return hasChanges(next) || next.message ? next : null;
    });
  }

  const saving = useAction(
    async ({ sent, mayHoldSecrets }: { sent: Draft; mayHoldSecrets: boolean }, headers) => {
      const hidden = mayHoldSecrets ? null : await withSecretsMasked(sent.text);
      setMasked(hidden === null ? null : { of: sent.text, text: hidden });
      if (hidden !== null) return false;

      const text = withBytesOf(sent.base.text, sent.text);
      const message = sent.message.trim() || `${sent.base.version ? "Edit" : "Create"} ${fileName(path)}`;
      try {
        const { version } = await writeSource(path, { ...sent.base, text }, message, headers);
        // Without a draft the editor shows `latest`, which must not be the old text.
        await refreshRoutes(cache, ["/api/wiki/source"]);
        // What was typed while the save was on its way becomes the next draft.
        return !revise((now) =>
          now && now.text !== sent.text ? { base: { text, version }, text: now.text, message: "" } : null,
        );
      } catch (error) {
        // A name that clashes with another file's is a 409 too, and no merge would help.
        if (!isConflict(error) || (await readSource(path)).version === sent.base.version) throw error;
        setComparing(true);
        return false;
      }
    },
    ["/api/wiki/"],
  );

  const isBehind = draft.base.version !== latest.version && !saving.isPending;
  return {
    draft,
    isKept,
    isBehind,
    saving,
    hasChanges: hasChanges(draft),
    isComparing: isComparing && isBehind,
    masked: masked?.of === draft.text ? masked.text : null,
    change,
    setComparing,
    discard: () => revise(() => null),
    save({ mayHoldSecrets = false } = {}) {
      if (saving.isPending || !hasChanges(draft)) return;
      saving.run({ sent: draft, mayHoldSecrets }, (isDone) => isDone && onSaved());
    },
  };
}

/** Null if it holds none. Git keeps a secret for good, so the person is asked first. */
async function withSecretsMasked(content: string): Promise<string | null> {
  return (await bodyOf(api.POST("/api/wiki/mask", { body: { content } }))).masked;
}

function isConflict(error: unknown): boolean {
  return error instanceof ApiError && error.status === 409;
}

function hasChanges({ base, text }: Draft): boolean {
  return text !== plainText(base.text);
}
