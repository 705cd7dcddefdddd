import { List, Muted } from "../../ui/Layout";
import styles from "./Choices.module.css";

type Choice = { id: string; text: string; detail?: string; choose: () => void };

export function Choices({ label, choices, ifNone }: { label: string; choices: Choice[]; ifNone: string }) {
  if (!choices.length) return <Muted role="status">{ifNone}</Muted>;
  return (
    <List aria-label={label}>
      {choices.map(({ id, text, detail, choose }) => (
        <li key={id} className={styles.choice}>
          <button type="button" onClick={choose}>
            <span>{text}</span>
            {detail && <Muted>{detail}</Muted>}
          </button>
        </li>
      ))}
    </List>
  );
}
