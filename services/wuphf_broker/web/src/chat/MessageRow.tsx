import { memo, type Ref } from "react";
import type { Message } from "../api/types";
import { MessageMarkdown } from "../markdown/MessageMarkdown";
import { Avatar } from "../office/Avatar";
import { useDisplayName, useMember } from "../office/roster";
import { sentAt } from "./grouping";
import styles from "./MessageRow.module.css";

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

type MessageRowProps = {
  message: Message;
  isContinuation: boolean;
  isAnchor: boolean;
  ref?: Ref<HTMLElement>;
};

export const MessageRow = memo(function MessageRow({
  message,
  isContinuation,
  isAnchor,
  ref,
}: MessageRowProps) {
  const name = useDisplayName(message.from);
  const isAgent = useMember(message.from) !== undefined;
  return (
    <article className={styles.row} data-continuation={isContinuation} aria-current={isAnchor} ref={ref}>
      {!isContinuation && <Avatar actor={message.from} />}
      <div className={styles.body}>
        <header className={isContinuation ? "visually-hidden" : styles.byline}>
          <strong>{name}</strong>
          {isAgent && <span className={styles.badge}>Agent</span>}
          <time dateTime={message.timestamp}>{TIME.format(sentAt(message))}</time>
        </header>
        <MessageMarkdown text={message.content} tagged={message.tagged} />
      </div>
    </article>
  );
});
