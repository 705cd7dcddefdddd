import { queryOptions, useQuery } from "@tanstack/react-query";
import { customAlphabet } from "nanoid";
import { api, bodyOf } from "../api/client";
import type { Channel, Member } from "../api/types";
import { useIs, useWhoAmI } from "../session/role";

export const OWNER = "you";
export const SYSTEM = "system";

export const ROSTER = ["/api/office-members"] as const;

const STANDINGS = new Map([
  ["human", "guest"],
  ["member", "member"],
]);
const randomSuffix = customAlphabet("0123456789", 4);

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

/** Also for what a member wrote while a guest. */
export function useIsSelf(): (actor: string) => boolean {
  const own = useWhoAmI()?.actor.split(":")[1];
  const selves = useIs("owner") ? [OWNER] : [...STANDINGS.keys()].map((place) => `${place}:${own}`);
  return (actor) => selves.includes(actor);
}

export function useNames(): (actor: string) => string {
  const members = useRoster().data?.members;
  const names = useWhoAmI()?.names ?? {};
  const isSelf = useIsSelf();
  return (actor) => {
    if (isSelf(actor)) return "You";
    if (actor === OWNER) return names[OWNER] ?? "Owner";
    const [place = "", slug] = actor.split(":");
    // Anyone can call themselves anything, so their standing is always said.
    if (slug)
      return `${(STANDINGS.has(place) && Object.hasOwn(names, slug) && names[slug]) || slug} (${STANDINGS.get(place) ?? place})`;
    return actor === SYSTEM ? "Office" : (members?.find(({ slug }) => slug === actor)?.name ?? actor);
  };
}

export function useDisplayName(actor: string): string {
  return useNames()(actor);
}

/** A name in another script has no slug of its own, and gets one that starts with `fallback`. */
export function slugOf(name: string, fallback: string): string {
  const words = name
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g);
  return words?.join("-") ?? `${fallback}-${randomSuffix()}`;
}

/** The agent at the other end, if this is one of the owner's DMs. */
export function dmAgent(channel: Channel): string | undefined {
  return channel.slug.startsWith("dm-") ? channel.members[0] : undefined;
}

export function channelLabel(channel: Channel): string {
  return dmAgent(channel) ? channel.name : `#${channel.name}`;
}
