import { Mail, MessageSquare, Plug } from "lucide-react";
import type { Schemas } from "../api/types";
import { Badge } from "../ui/Badge";
import { Muted } from "../ui/Layout";
import styles from "./ActionPreview.module.css";
import type { OutsideAction } from "./actions";

type Part = Schemas["Shown"];

const ICONS = { mail: Mail, message: MessageSquare, call: Plug };

/** Never as markdown or HTML, either of which could hide words from the one who agrees to them. */
export function ActionPreview({ action: { previews, replies } }: { action: OutsideAction }) {
  return numbered(previews).map(([step, { kind, title, account, target, parts }]) => {
    const Icon = ICONS[kind];
    const having = (role: Part["role"]) => parts.filter((part) => part.role === role);
    return (
      <div key={step} className={styles.sheet}>
        <div className={styles.top}>
          <Icon size={15} />
          <strong>{previews.length > 1 ? `${step + 1}. ${title}` : title}</strong>
          <Muted>{account}</Muted>
          <code>{target}</code>
          {previews.length > 1 && step < replies.length && <Badge tone="good">Done</Badge>}
        </div>
        <Labelled parts={having("header")} />
        {numbered(having("body")).map(([number, { text }]) => (
          <p key={number} className={styles.text}>
            {text}
          </p>
        ))}
        <Labelled parts={having("other")} />
      </div>
    );
  });
}

function Labelled({ parts }: { parts: Part[] }) {
  if (!parts.length) return null;
  return (
    <dl>
      {numbered(parts).map(([number, { label, text }]) => (
        <div key={number}>
          <dt>{label}</dt>
          <dd className={styles.text}>{text || <Muted>(empty)</Muted>}</dd>
        </div>
      ))}
    </dl>
  );
}

/** For lists whose order never changes. */
export function numbered<Item>(items: readonly Item[]): [number, Item][] {
  return [...items.entries()];
}
