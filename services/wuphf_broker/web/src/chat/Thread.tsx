import { useRef } from "react";
import { Composer } from "./Composer";
import { MessageList } from "./MessageList";
import type { Place } from "./place";
import { WorkingLine } from "./WorkingLine";

type ThreadProps = { place: Required<Place>; anchorId?: number; takesFocus?: boolean };

export function Thread({ place, anchorId, takesFocus }: ThreadProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const showLatest = () => scroller.current?.scrollTo({ top: 0 });
  return (
    <>
      <MessageList place={place} anchorId={anchorId} scrollerRef={scroller} showLatest={showLatest} />
      <WorkingLine place={place} />
      <Composer place={place} label="Reply in this thread" takesFocus={takesFocus} onSent={showLatest} />
    </>
  );
}
