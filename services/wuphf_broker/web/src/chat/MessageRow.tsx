import { MessageSquareText } from "lucide-react";
import { memo, type Ref } from "react";
import { Link } from "react-router";
import type { Message } from "../api/types";
import { Avatar } from "../office/Avatar";
import { useDisplayName, useMember } from "../office/roster";
import { agentPanelUrl, threadUrl } from "../routes";
import { useIs } from "../session/role";
import { Badge } from "../ui/Badge";
import { IconLink } from "../ui/Button";
import { counted } from "../ui/format";
import { useReplies } from "./arrivals";
import { sentAt } from "./grouping";
import { MessageBody } from "./MessageBody";
import styles from "./MessageRow.module.css";
import { ReactionPicker, Reactions, useReacting } from "./Reactions";
import { useLastSeenReply } from "./unread";

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

type MessageRowProps = {
  message: Message;
  isContinuation: boolean;
  isAnchor: boolean;
  isInThread: boolean;
  seenThrough: number;
  ref?: Ref<HTMLElement>;
};

export const MessageRow = memo(function MessageRow({
  message,
  isContinuation,
  isAnchor,
  isInThread,
  seenThrough,
  ref,
}: MessageRowProps) {
  const reacting = useReacting(message);
  const replies = useReplies(message);
  const hasNewReplies = replies.lastId > Math.max(seenThrough, useLastSeenReply(message.id));
  const thread = threadUrl(message.channel, message.id);
  return (
    <article className={styles.row} data-continuation={isContinuation} aria-current={isAnchor} ref={ref}>
      {!isContinuation && <Avatar actor={message.from} />}
      <div className={styles.body}>
        <header className={isContinuation ? "visually-hidden" : styles.byline}>
          <Sender actor={message.from} channel={isContinuation ? undefined : message.channel} />
          <time dateTime={message.timestamp}>{TIME.format(sentAt(message))}</time>
        </header>
        <MessageBody message={message} />
        <Reactions message={message} reacting={reacting} />
        <div className={styles.onward}>
          {replies.count > 0 && !isInThread && (
            <Link to={thread}>
              <MessageSquareText size={14} /> {counted(replies.count, "reply", "replies")}
              {hasNewReplies && <Badge tone="danger">New</Badge>}
            </Link>
          )}
        </div>
      </div>
      <div className={styles.tools}>
        <ReactionPicker reacting={reacting} />
        {!isInThread && <IconLink icon={MessageSquareText} label="Reply in a thread" to={thread} />}
      </div>
    </article>
  );
});

/** With a channel, an agent's name opens its panel there. */
export function Sender({ actor, channel }: { actor: string; channel?: string }) {
  const name = useDisplayName(actor);
  const isAgent = useMember(actor) !== undefined;
  const isOwner = useIs("owner");
  return (
    <>
      <strong>
        {isAgent && channel && isOwner ? <Link to={agentPanelUrl(channel, actor)}>{name}</Link> : name}
      </strong>
      {isAgent && <span className={styles.badge}>Agent</span>}
    </>
  );
}
