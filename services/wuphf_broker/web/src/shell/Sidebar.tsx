import { BookOpen, Hash, Search } from "lucide-react";
import type { ReactNode } from "react";
import { NavLink } from "react-router";
import type { Channel } from "../api/types";
import { Avatar } from "../office/Avatar";
import { useWork } from "../office/activity";
import { channelLabel, dmAgent, OWNER, useRoster } from "../office/roster";
import { channelUrl, searchUrl, WIKI_URL } from "../routes";
import logo from "../ui/logo.svg";
import styles from "./Sidebar.module.css";
import { ThemeSwitch } from "./ThemeSwitch";

export function Sidebar({ onNavigate, action }: { onNavigate?: () => void; action?: ReactNode }) {
  const channels = useRoster().data?.channels ?? [];
  const entry = (to: string, content: ReactNode) => (
    <li key={to}>
      <NavLink to={to} className={styles.entry} onClick={onNavigate}>
        {content}
      </NavLink>
    </li>
  );
  const rooms = channels.filter((channel) => !dmAgent(channel));
  const dms = channels.filter(dmAgent);

  return (
    <nav className={styles.sidebar} aria-label="Office">
      <div className={styles.top}>
        <Brand />
        {action}
      </div>
      <div className={styles.lists}>
        <ul>
          {entry(
            searchUrl(""),
            <>
              <Search size={17} /> Search
            </>,
          )}
          {entry(
            WIKI_URL,
            <>
              <BookOpen size={17} /> Wiki
            </>,
          )}
        </ul>
        <h2>Channels</h2>
        <ul>
          {rooms.map((room) =>
            entry(
              channelUrl(room.slug),
              <>
                <Hash size={17} /> <span>{room.name}</span>
              </>,
            ),
          )}
        </ul>
        <h2>Direct messages</h2>
        <ul>{dms.map((dm) => entry(channelUrl(dm.slug), <Colleague dm={dm} channels={channels} />))}</ul>
      </div>
      <div className={styles.bottom}>
        <Avatar actor={OWNER} size="small" />
        <span>You</span>
        <ThemeSwitch />
      </div>
    </nav>
  );
}

export function Brand() {
  return (
    <span className={styles.brand}>
      <img src={logo} alt="" width={26} height={26} /> WUPHF
    </span>
  );
}

function Colleague({ dm, channels }: { dm: Channel; channels: Channel[] }) {
  const agent = dmAgent(dm) ?? "";
  const work = useWork().find((candidate) => candidate.agent === agent);
  const room = channels.find((channel) => channel.slug === work?.channel && !dmAgent(channel));
  return (
    <>
      <Avatar actor={agent} size="small" working={work !== undefined} />
      <span>
        {dm.name} {work && <small>{room ? `working in ${channelLabel(room)}` : "working"}</small>}
      </span>
    </>
  );
}
