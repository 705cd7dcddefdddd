import { Activity, Hash, MessageSquareOff, Settings2 } from "lucide-react";
import { useRef, useState } from "react";
import { Link, Navigate, useNavigate, useParams, useSearchParams } from "react-router";
import { useRead } from "../api/client";
import type { Channel } from "../api/types";
import { Avatar } from "../office/Avatar";
import { ChannelDialog } from "../office/ChannelDialog";
import { channelLabel, dmAgent, useMember, useNames, useRoster } from "../office/roster";
import { agentPanelUrl, channelUrl, ordinal, threadUrl } from "../routes";
import { OnlyFor, useIs } from "../session/role";
import { ButtonLink, IconButton } from "../ui/Button";
import { deferred } from "../ui/deferred";
import { Awaiting, Notice } from "../ui/Notice";
import { Panel, Split } from "../ui/Panel";
import { Screen } from "../ui/Screen";
import { useArrivals } from "./arrivals";
import { ChannelIntro } from "./ChannelIntro";
import styles from "./ChannelScreen.module.css";
import { Composer } from "./Composer";
import { FileDrop } from "./FileDrop";
import { MessageList } from "./MessageList";
import { Thread } from "./Thread";
import { lastSeen, useMarkSeen } from "./unread";
import { WorkingLine } from "./WorkingLine";

const AgentDesk = deferred(() => import("../agents/AgentDesk"), "AgentDesk");

const SHOWN_MEMBERS = 6;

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
  const [message, thread] = ["message", "thread"].map((name) => ordinal(parameters.get(name)));
  const anchorId = thread ? undefined : message;
  const agent = useIs("owner") ? parameters.get("agent") : null;
  const [seenThrough] = useState(() => lastSeen(channel.slug));
  const scroller = useRef<HTMLDivElement>(null);
  const navigate = useNavigate();
  const place = { channel: channel.slug };
  useMarkSeen(place, useLatestId(channel.slug));

  function showLatest() {
    if (anchorId) navigate(channelUrl(channel.slug));
    scroller.current?.scrollTo({ top: 0 });
  }

  const panel = (thread || agent) && (
    <Panel key={thread ?? agent} title={thread ? "Thread" : "Agent"} closeTo={channelUrl(channel.slug)}>
      {thread ? (
        <Thread key={message} place={{ ...place, thread }} anchorId={message} />
      ) : (
        agent && <AgentDesk slug={agent} />
      )}
    </Panel>
  );
  return (
    <Split panel={panel}>
      <Screen
        title={channelLabel(channel)}
        header={<ChannelHeader channel={channel} />}
        actions={
          <OnlyFor who="owner">
            <ChannelActions channel={channel} />
          </OnlyFor>
        }
      >
        {anchorId && <IntoThread channel={channel.slug} messageId={anchorId} />}
        <FileDrop place={place}>
          <MessageList
            key={anchorId}
            place={place}
            anchorId={anchorId}
            seenThrough={seenThrough}
            intro={<ChannelIntro channel={channel} />}
            scrollerRef={scroller}
            showLatest={showLatest}
          />
          <WorkingLine place={place} />
          <Composer
            place={place}
            label={`Message ${channelLabel(channel)}`}
            takesFocus={!panel}
            onSent={showLatest}
          />
        </FileDrop>
      </Screen>
    </Split>
  );
}

/** Of the channel and its threads. */
function useLatestId(channel: string): number | undefined {
  const read = useRead("get", "/api/messages", { params: { query: { channel, limit: 1 } } }).data?.messages;
  return Math.max(read?.[0]?.id ?? 0, useArrivals(channel).at(-1)?.id ?? 0) || undefined;
}

/** A search does not say that its hit is a reply. */
function IntoThread({ channel, messageId }: { channel: string; messageId: number }) {
  const query = { channel, since_id: messageId - 1, limit: 1 };
  const [found] = useRead("get", "/api/messages", { params: { query } }).data?.messages ?? [];
  return found?.reply_to && <Navigate to={threadUrl(channel, found.reply_to, found.id)} replace />;
}

function ChannelHeader({ channel }: { channel: Channel }) {
  const agent = useMember(dmAgent(channel));
  return (
    <>
      {agent ? <Avatar actor={agent.slug} size="small" /> : <Hash size={18} />}
      <h1>{channel.name}</h1>
      <p>{agent?.role ?? channel.description}</p>
    </>
  );
}

function ChannelActions({ channel }: { channel: Channel }) {
  const nameOf = useNames();
  const agent = dmAgent(channel);
  if (agent) {
    return (
      <ButtonLink to={agentPanelUrl(channel.slug, agent)}>
        <Activity size={15} /> Activity
      </ButtonLink>
    );
  }
  return (
    <>
      <span className={styles.members}>
        {channel.members.slice(0, SHOWN_MEMBERS).map((slug) => (
          <Link key={slug} to={agentPanelUrl(channel.slug, slug)} aria-label={`Activity of ${nameOf(slug)}`}>
            <Avatar actor={slug} size="small" />
          </Link>
        ))}
        {channel.members.length > SHOWN_MEMBERS && `+${channel.members.length - SHOWN_MEMBERS}`}
      </span>
      <ChannelDialog channel={channel} trigger={<IconButton icon={Settings2} label="Edit this channel" />} />
    </>
  );
}
