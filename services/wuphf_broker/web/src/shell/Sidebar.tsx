import { Hash, Plus, Search } from "lucide-react";
import type { ReactNode } from "react";
import { NavLink, useLocation } from "react-router";
import type { Channel } from "../api/types";
import { useUnreadCounts } from "../chat/unread";
import { useInbox } from "../inbox/items";
import { Avatar } from "../office/Avatar";
import { useWork } from "../office/activity";
import { ChannelDialog } from "../office/ChannelDialog";
import { channelLabel, dmAgent, OWNER, useRoster } from "../office/roster";
import { openPalette, PALETTE_KEYS } from "../palette/Palette";
import { channelUrl, INBOX_URL } from "../routes";
import { useMay } from "../session/role";
import { Leave } from "../sharing/Leave";
import { IconButton, IconLink } from "../ui/Button";
import { PRODUCT } from "../ui/brand";
import logo from "../ui/logo.svg";
import styles from "./Sidebar.module.css";
import { DAILY_SCREENS, UPKEEP_SCREENS } from "./screens";
import { ThemeSwitch } from "./ThemeSwitch";

const MOST_COUNTED = 99;

export function Sidebar({ onNavigate, action }: { onNavigate?: () => void; action?: ReactNode }) {
  const channels = useRoster().data?.channels ?? [];
  const unread = new Map(Object.entries(useUnreadCounts()));
  const { pathname } = useLocation();
  const may = useMay();
  const waiting = useInbox().items.length;
  const entry = (to: string, content: ReactNode, count = 0) => (
    <li key={to}>
      <NavLink to={to} className={styles.entry} onClick={onNavigate}>
        {content}
        {count > 0 && (
          <b>
            {count > MOST_COUNTED ? `${MOST_COUNTED}+` : count}
            <span className="visually-hidden"> {to === INBOX_URL ? "waiting" : "unread"}</span>
          </b>
        )}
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
        <button
          type="button"
          className={styles.entry}
          onClick={() => {
            onNavigate?.();
            openPalette();
          }}
        >
          <Search size={17} /> Search <kbd>{PALETTE_KEYS}</kbd>
        </button>
        <ul>
          {DAILY_SCREENS.filter(({ needs }) => may(needs)).map(({ to, label, icon: Icon }) =>
            entry(
              to,
              <>
                <Icon size={17} /> {label}
              </>,
              to === INBOX_URL ? waiting : 0,
            ),
          )}
        </ul>
        <header>
          <h2>Channels</h2>
          {may("owner") && <ChannelDialog trigger={<IconButton icon={Plus} label="New channel" />} />}
        </header>
        <ul>
          {rooms.map(({ slug, name }) =>
            entry(
              channelUrl(slug),
              <>
                <Hash size={17} /> <span>{name}</span>
              </>,
              unread.get(slug),
            ),
          )}
        </ul>
        {dms.length > 0 && (
          <header>
            <h2>Direct messages</h2>
          </header>
        )}
        <ul>
          {dms.map((dm) =>
            entry(channelUrl(dm.slug), <Colleague dm={dm} channels={channels} />, unread.get(dm.slug)),
          )}
        </ul>
      </div>
      <div className={styles.bottom}>
        <Avatar actor={OWNER} size="small" />
        <span>You</span>
        <div>
          {UPKEEP_SCREENS.filter(({ needs }) => may(needs)).map(({ needs: _, ...screen }) => (
            <IconLink
              key={screen.to}
              {...screen}
              aria-current={pathname.startsWith(screen.to) ? "page" : undefined}
              onClick={onNavigate}
            />
          ))}
          {!may("owner") && <Leave />}
          <ThemeSwitch />
        </div>
      </div>
    </nav>
  );
}

export function Brand() {
  return (
    <span className={styles.brand}>
      <img src={logo} alt="" width={26} height={26} /> {PRODUCT}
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
