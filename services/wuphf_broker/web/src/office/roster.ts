import { queryOptions, useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";
import type { Channel, Member } from "../api/types";

export const OWNER = "you";
export const SYSTEM = "system";

export type Roster = { lead: string; members: Member[]; channels: Channel[] };

const rosterQuery = queryOptions({
  queryKey: ["get", "/api/office-members", "with channels"],
  queryFn: async ({ signal }): Promise<Roster> => {
    const [office, { channels }] = await Promise.all([
      bodyOf(api.GET("/api/office-members", { signal })),
      bodyOf(api.GET("/api/channels", { signal })),
    ]);
    return { ...office, channels };
  },
});

export function useRoster() {
  return useQuery(rosterQuery);
}

export function useMember(slug: string | undefined): Member | undefined {
  return useRoster().data?.members.find((member) => member.slug === slug);
}

export function useDisplayName(actor: string): string {
  const member = useMember(actor);
  if (actor === OWNER) return "You";
  return actor === SYSTEM ? "Office" : (member?.name ?? actor);
}

/** The agent at the other end, if this is one of the owner's DMs. */
export function dmAgent(channel: Channel): string | undefined {
  return channel.slug.startsWith("dm-") ? channel.members[0] : undefined;
}

export function channelLabel(channel: Channel): string {
  return dmAgent(channel) ? channel.name : `#${channel.name}`;
}
