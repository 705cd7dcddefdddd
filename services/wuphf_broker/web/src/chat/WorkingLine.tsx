import { useWork, type Work } from "../office/activity";
import { useDisplayName } from "../office/roster";
import styles from "./WorkingLine.module.css";

/** Who is working on an answer in this channel, and their latest step. */
export function WorkingLine({ channel }: { channel: string }) {
  const workHere = useWork().filter((work) => work.channel === channel);
  return (
    <div className={styles.line} role="status">
      {workHere.map((work) => (
        <Worker key={work.agent} work={work} />
      ))}
    </div>
  );
}

function Worker({ work }: { work: Work }) {
  const name = useDisplayName(work.agent);
  return (
    <p>
      <span className={styles.dots} aria-hidden>
        <i />
        <i />
        <i />
      </span>
      <strong>{name}</strong> is working{work.detail ? `: ${work.detail}` : "…"}
    </p>
  );
}
