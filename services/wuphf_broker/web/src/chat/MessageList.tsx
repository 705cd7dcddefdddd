import { ArrowDown } from "lucide-react";
import { Fragment, type ReactNode, type RefObject, useState } from "react";
import type { Message } from "../api/types";
import { useIsSelf } from "../office/roster";
import { Button } from "../ui/Button";
import { Awaiting } from "../ui/Notice";
import { continues, dayLabel, sentAt, startsDay } from "./grouping";
import styles from "./MessageList.module.css";
import { MessageRow } from "./MessageRow";
import type { Place } from "./place";
import { type Timeline, useTimeline } from "./useTimeline";
import { ComingReplies } from "./WorkingLine";

const FAR_FROM_LATEST_PX = 400;

type MessageListProps = {
  place: Place;
  /** Stands before the first message. */
  intro?: ReactNode;
  /** The last message that was seen before this visit. */
  seenThrough?: number;
  anchorId: number | undefined;
  scrollerRef: RefObject<HTMLDivElement | null>;
  showLatest: () => void;
};

export function MessageList({
  place,
  intro,
  seenThrough = Infinity,
  anchorId,
  scrollerRef,
  showLatest,
}: MessageListProps) {
  const { messages, older, newer, query } = useTimeline(place, anchorId);
  const [isScrolledBack, setScrolledBack] = useState(false);
  // The list clings to its end, and would skip the newer messages that were just asked for.
  const [resumeAfter, setResumeAfter] = useState<Message>();
  // What comes while the person looks on is not news.
  const [openedAt] = useState(Date.now);
  const isSelf = useIsSelf();
  if (!messages) return <Awaiting query={query} />;
  const firstUnread = messages.find(
    (each) => each.id > seenThrough && !isSelf(each.from) && sentAt(each).getTime() < openedAt,
  );

  return (
    <div className={styles.frame}>
      <div
        ref={scrollerRef}
        className={styles.scroller}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard can scroll only what takes the focus
        tabIndex={0}
        onScroll={(event) => setScrolledBack(-event.currentTarget.scrollTop > FAR_FROM_LATEST_PX)}
      >
        <div>
          {older ? <More side={older} label="Load older messages" /> : intro}
          <div role="log" aria-label={place.thread ? "Replies" : "Messages"} aria-busy={query.isFetching}>
            {messages.map((message, index) => (
              <Fragment key={message.id}>
                {startsDay(messages[index - 1], message) && (
                  <h2 className={styles.day}>{dayLabel(message)}</h2>
                )}
                {message === firstUnread && (
                  <p className={styles.day} data-unread>
                    New
                  </p>
                )}
                <MessageRow
                  seenThrough={seenThrough}
                  isInThread={place.thread !== undefined}
                  message={message}
                  isContinuation={continues(messages[index - 1], message)}
                  isAnchor={message.id === anchorId}
                  ref={
                    message.id === anchorId || (resumeAfter && messages[index - 1]?.id === resumeAfter.id)
                      ? bringIntoView
                      : undefined
                  }
                />
              </Fragment>
            ))}
          </div>
          {!newer && <ComingReplies place={place} />}
          {newer && (
            <More side={newer} label="Load newer messages" onLoad={() => setResumeAfter(messages.at(-1))} />
          )}
        </div>
      </div>
      {(newer || isScrolledBack) && (
        <div className={styles.jump}>
          <Button onClick={showLatest}>
            <ArrowDown size={14} /> Jump to the latest
          </Button>
        </div>
      )}
    </div>
  );
}

function bringIntoView(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "center" });
}

type MoreProps = { side: NonNullable<Timeline["older"]>; label: string; onLoad?: () => void };

function More({ side, label, onLoad }: MoreProps) {
  function load() {
    onLoad?.();
    void side.load();
  }
  return (
    <div className={styles.more}>
      {side.failed && <p role="alert">The office did not answer.</p>}
      <Button onClick={load}>{label}</Button>
    </div>
  );
}
