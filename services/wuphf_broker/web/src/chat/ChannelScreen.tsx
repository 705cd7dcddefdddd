import { Hash, MessageSquareOff } from "lucide-react";
import { useRef } from "react";
import { useNavigate, useParams, useSearchParams } from "react-router";
import type { Channel } from "../api/types";
import { Avatar } from "../office/Avatar";
import { channelLabel, dmAgent, useMember, useRoster } from "../office/roster";
import { channelUrl, ordinal } from "../routes";
import { Awaiting, Notice } from "../ui/Notice";
import { Screen } from "../ui/Screen";
import styles from "./ChannelScreen.module.css";
import { Composer } from "./Composer";
import { MessageList } from "./MessageList";
import { WorkingLine } from "./WorkingLine";

export function ChannelScreen() {
  const { slug } = useParams();
  const roster = useRoster();
  if (!roster.data) return <Awaiting query={roster} />;

  const channel = roster.data.channels.find((candidate) => candidate.slug === slug);
  if (channel) return <Conversation key={channel.slug} channel={channel} />;
  return (
    <Notice icon={MessageSquareOff} title={`There is no channel “${slug}”`}>
      <p>Pick one from the sidebar.</p>
    </Notice>
  );
}

function Conversation({ channel }: { channel: Channel }) {
  const [parameters] = useSearchParams();
  const anchorId = ordinal(parameters.get("message"));
  const scroller = useRef<HTMLDivElement>(null);
  const navigate = useNavigate();

  function showLatest() {
    if (anchorId) navigate(channelUrl(channel.slug));
    scroller.current?.scrollTo({ top: 0 });
  }

  return (
    <Screen title={channelLabel(channel)} header={<ChannelHeader channel={channel} />}>
      <MessageList
        key={anchorId}
        channel={channel}
        anchorId={anchorId}
        scrollerRef={scroller}
        showLatest={showLatest}
      />
      <WorkingLine channel={channel.slug} />
      <Composer channel={channel} onSent={showLatest} />
    </Screen>
  );
}

function ChannelHeader({ channel }: { channel: Channel }) {
  const agent = useMember(dmAgent(channel));
  return (
    <>
      {agent ? <Avatar actor={agent.slug} size="small" /> : <Hash size={18} />}
      <h1>{channel.name}</h1>
      <p>{agent?.role ?? channel.description}</p>
      {!agent && (
        <span className={styles.members} title={channel.members.join(", ")}>
          {channel.members.slice(0, 4).map((slug) => (
            <Avatar key={slug} actor={slug} size="small" />
          ))}
          <span>
            {channel.members.length} {channel.members.length === 1 ? "agent" : "agents"}
          </span>
        </span>
      )}
    </>
  );
}
