import { Link } from "react-router";
import type { Hit } from "../api/types";
import { channelLabel, useRoster } from "../office/roster";
import { KINDS } from "../wiki/kinds";
import styles from "./HitCard.module.css";
import { hitUrl } from "./hits";
import { splitAtMatches } from "./matches";

export function HitCard({ hit, words }: { hit: Hit; words: string }) {
  const channel = useRoster().data?.channels.find(({ slug }) => slug === hit.channel);
  const { icon: Icon, label } = KINDS[hit.type];
  const lines = hit.end_line > hit.line ? `${hit.line}–${hit.end_line}` : hit.line;

  return (
    <Link to={hitUrl(hit)} className={styles.card}>
      <span className={styles.source}>
        <Icon size={16} />
        <strong>{channel ? channelLabel(channel) : hit.title}</strong>
        <span className={styles.path}>{hit.channel ? label : `${hit.path}:${lines}`}</span>
        {hit.date && (
          <time className={styles.path} dateTime={hit.date}>
            {hit.date.slice(0, 10)}
          </time>
        )}
      </span>
      <span className={styles.passage}>
        {splitAtMatches(hit.text, words).map(({ start, text, isMatch }) =>
          isMatch ? <mark key={start}>{text}</mark> : text,
        )}
      </span>
    </Link>
  );
}
