import type { Channel } from "../api/types";
import { Avatar } from "../office/Avatar";
import { channelLabel, dmAgent, useMember, useRoster } from "../office/roster";
import styles from "./ChannelIntro.module.css";

/** The top of a conversation: who is here, and how to get an answer. */
export function ChannelIntro({ channel }: { channel: Channel }) {
  const roster = useRoster().data;
  const agent = useMember(dmAgent(channel));
  const lead = useMember(roster?.lead);

  if (agent) {
    return (
      <section className={styles.intro}>
        <Avatar actor={agent.slug} size="large" />
        <h2>{agent.name}</h2>
        <p>{agent.role}</p>
        <p>Ask a question or hand over some work. What is worth keeping goes into the wiki.</p>
      </section>
    );
  }
  const members = roster?.members.filter((member) => channel.members.includes(member.slug));
  return (
    <section className={styles.intro}>
      <h2>Welcome to {channelLabel(channel)}</h2>
      <p>Mention an agent with @ to wake it. {lead?.name} answers whatever names no one.</p>
      <ul className={styles.team}>
        {members?.map((member) => (
          <li key={member.slug}>
            <Avatar actor={member.slug} />
            <div>
              <strong>{member.name}</strong> <span className={styles.handle}>@{member.slug}</span>
              <p>{member.role}</p>
            </div>
          </li>
        ))}
      </ul>
    </section>
  );
}
