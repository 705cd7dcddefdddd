import { MessageSquareOff } from "lucide-react";
import { useRef } from "react";
import { Navigate, useNavigate } from "react-router";
import { threadUrl } from "../routes";
import { Notice } from "../ui/Notice";
import { Composer } from "./Composer";
import { FileDrop } from "./FileDrop";
import { MessageList } from "./MessageList";
import type { Place } from "./place";
import { useMarkSeen } from "./unread";
import { useTimeline } from "./useTimeline";
import { WorkingLine } from "./WorkingLine";

export function Thread({ place, anchorId }: { place: Required<Place>; anchorId?: number }) {
  const scroller = useRef<HTMLDivElement>(null);
  const navigate = useNavigate();
  const { messages } = useTimeline(place, anchorId);
  useMarkSeen(place, messages?.at(-1)?.id);

  function showLatest() {
    if (anchorId) navigate(threadUrl(place.channel, place.thread));
    scroller.current?.scrollTo({ top: 0 });
  }

  const [first] = messages ?? [];
  if (first?.id === place.thread && first.reply_to) {
    return <Navigate to={threadUrl(place.channel, first.reply_to, first.id)} replace />;
  }
  if (messages && !first) {
    return (
      <Notice icon={MessageSquareOff} title="This channel has no such thread">
        <p>Open one from a message.</p>
      </Notice>
    );
  }
  return (
    <FileDrop place={place}>
      <MessageList place={place} anchorId={anchorId} scrollerRef={scroller} showLatest={showLatest} />
      <WorkingLine place={place} />
      <Composer place={place} label="Reply in this thread" onSent={showLatest} />
    </FileDrop>
  );
}
