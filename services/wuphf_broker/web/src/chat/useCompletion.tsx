import { type KeyboardEvent, type RefObject, useId, useState } from "react";
import { flushSync } from "react-dom";
import { useRead } from "../api/client";
import { useRoster } from "../office/roster";
import { useIs } from "../session/role";
import styles from "./Composer.module.css";
import { type Choice, completionAt } from "./completions";

/** Offers mentions and commands under a text area's caret. */
export function useCompletion(
  field: RefObject<HTMLTextAreaElement | null>,
  text: string,
  setText: (text: string) => void,
) {
  const known = useChoices();
  const id = useId();
  // Undefined while nothing is offered: after Escape, a click or a choice, until the next keystroke.
  const [caret, setCaret] = useState<number>();
  const [index, setIndex] = useState(0);
  const completion = caret === undefined ? undefined : completionAt(text, caret, known);

  function choose({ word }: Choice) {
    if (!completion) return;
    const before = `${text.slice(0, completion.start)}${word} `;
    flushSync(() => setText(before + text.slice(caret).trimStart()));
    field.current?.setSelectionRange(before.length, before.length);
    setCaret(undefined);
  }

  /** Whether the key was meant for the list. */
  function takesKey(event: KeyboardEvent): boolean {
    const chosen = completion?.choices[index];
    if (!completion || !chosen || event.shiftKey) return false;
    const { length } = completion.choices;
    const isTypedOut = chosen.word === text.slice(completion.start, caret);
    if (event.key === "ArrowDown") setIndex((index + 1) % length);
    else if (event.key === "ArrowUp") setIndex((index + length - 1) % length);
    else if (event.key === "Tab" || (event.key === "Enter" && !isTypedOut)) choose(chosen);
    else if (event.key === "Escape") setCaret(undefined);
    else return false;
    event.preventDefault();
    return true;
  }

  const list = completion && (
    <div id={id} className={styles.choices} role="listbox" aria-label="Suggestions">
      {completion.choices.map((choice, number) => (
        <div
          key={choice.word}
          id={`${id}-${number}`}
          role="option"
          tabIndex={-1}
          aria-selected={number === index}
          onMouseDown={(event) => {
            // The text area keeps the focus.
            event.preventDefault();
            choose(choice);
          }}
        >
          <strong>{choice.word}</strong> {choice.usage && <code>{choice.usage}</code>}
          <span>{choice.about}</span>
        </div>
      ))}
    </div>
  );

  return {
    list,
    takesKey,
    typed(at: number) {
      setCaret(at);
      setIndex(0);
    },
    fieldProps: {
      "aria-autocomplete": "list",
      "aria-controls": completion && id,
      "aria-activedescendant": completion && `${id}-${index}`,
      onBlur: () => setCaret(undefined),
      onClick: () => setCaret(undefined),
    } as const,
  };
}

function useChoices(): Choice[] {
  const members = useRoster().data?.members ?? [];
  const commands = Object.entries(
    useRead("get", "/api/commands", {}, { enabled: useIs("owner") }).data ?? {},
  );
  return [
    ...members.map(({ slug, name }) => ({ word: `@${slug}`, about: name })),
    { word: "@all", about: "Everyone in this channel" },
    ...commands.map(([name, help]) => ({ word: `/${name}`, usage: help.arguments, about: help.summary })),
  ];
}
