import { Link } from "react-router";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Avatar } from "../office/Avatar";
import { useSpeech, useWork, type Work } from "../office/activity";
import { useDisplayName } from "../office/roster";
import { agentPanelUrl } from "../routes";
import { Sender } from "./MessageRow";
import rowStyles from "./MessageRow.module.css";
import { isSamePlace, type Place } from "./place";
import styles from "./WorkingLine.module.css";

/** Who is working on an answer here, and their latest step. A channel shows its threads' work too. */
export function WorkingLine({ place }: { place: Place }) {
  const workHere = useWork().filter((work) =>
    place.thread ? isSamePlace(work, place) : work.channel === place.channel,
  );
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
      <Link to={agentPanelUrl(work.channel, work.agent)}>{name}</Link> is working
      {work.detail ? `: ${work.detail}` : "…"}
    </p>
  );
}

/** Replies as they are being written. They are no messages yet, so a screen reader is not told of each word. */
export function ComingReplies({ place }: { place: Place }) {
  return useWork()
    .filter((work) => isSamePlace(work, place))
    .map(({ agent }) => <ComingReply key={agent} agent={agent} />);
}

function ComingReply({ agent }: { agent: string }) {
  const text = useSpeech(agent);
  if (!text) return null;
  return (
    <article className={rowStyles.row} aria-label="A reply being written" aria-busy>
      <Avatar actor={agent} working />
      <div className={rowStyles.body}>
        <header className={rowStyles.byline}>
          <Sender actor={agent} />
          <small>writing…</small>
        </header>
        <MessageMarkdown text={text} tagged={[]} />
      </div>
    </article>
  );
}
