import { Menu } from "@base-ui/react/menu";
import { SmilePlus } from "lucide-react";
import { api } from "../api/client";
import type { Message } from "../api/types";
import { useAction } from "../api/useAction";
import { OWNER, useNames } from "../office/roster";
import { useWhoAmI } from "../session/role";
import { Problem } from "../ui/Badge";
import { IconButton } from "../ui/Button";
import { useReactions } from "./arrivals";
import styles from "./Reactions.module.css";

const EMOJI = ["👍", "👎", "✅", "👀", "🎉", "❤️", "😄", "🤔", "🙏", "🚀", "🔥", "❓"];

export function useReacting({ channel, id }: Message) {
  return useAction(({ emoji, remove }: { emoji: string; remove: boolean }, headers) =>
    api.POST("/api/reactions", { body: { channel, message_id: id, emoji, remove }, headers }),
  );
}

type Reacting = ReturnType<typeof useReacting>;

export function Reactions({ message, reacting }: { message: Message; reacting: Reacting }) {
  const nameOf = useNames();
  const self = useWhoAmI()?.actor ?? OWNER;
  return (
    <div className={styles.reactions}>
      {useReactions(message).map(([emoji, senders]) => (
        <button
          key={emoji}
          type="button"
          aria-pressed={senders.has(self)}
          title={[...senders].map(nameOf).join(", ")}
          onClick={() => reacting.run({ emoji, remove: senders.has(self) })}
        >
          {emoji} {senders.size}
        </button>
      ))}
      <Problem error={reacting.error} />
    </div>
  );
}

export function ReactionPicker({ reacting }: { reacting: Reacting }) {
  return (
    <Menu.Root>
      <Menu.Trigger render={<IconButton icon={SmilePlus} label="React" />} />
      <Menu.Portal>
        <Menu.Positioner align="end" sideOffset={4}>
          <Menu.Popup className={styles.picker}>
            {EMOJI.map((emoji) => (
              <Menu.Item key={emoji} onClick={() => reacting.run({ emoji, remove: false })}>
                {emoji}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
