import {
  Activity,
  AtSign,
  GraduationCap,
  Hash,
  type LucideIcon,
  Search,
  Sparkles,
  SquareKanban,
} from "lucide-react";
import { useRead } from "../api/client";
import { dmAgent, useRoster } from "../office/roster";
import { agentUrl, channelUrl, lookupUrl, pageUrl, searchUrl, skillUrl, taskUrl } from "../routes";
import { hitUrl, useHits } from "../search/hits";
import { useMay } from "../session/role";
import { SCREENS } from "../shell/screens";
import { useTasks } from "../tasks/tasks";
import { KINDS } from "../wiki/kinds";
import { useCatalog } from "../wiki/queries";

export type Offer = { label: string; about?: string; to: string; icon: LucideIcon };

const MOST_PLACES = 6;
const MOST_HITS = 5;

/** Search hits come late, so they come last, where they move nothing from under the keyboard. */
export function useOffers(words: string): Offer[] {
  const { channels: rooms = [], members = [] } = useRoster().data ?? {};
  const tasks = useTasks().data ?? [];
  const may = useMay();
  const skills = useRead("get", "/api/skills", {}, { enabled: may("owner") }).data?.skills ?? [];
  const pages = useCatalog().data?.documents ?? [];
  const hits = useHits(words, MOST_HITS).data?.hits ?? [];

  const near: Offer[] = [
    ...SCREENS.filter(({ needs }) => may(needs)),
    ...rooms.map((room) => ({
      label: room.name,
      to: channelUrl(room.slug),
      icon: dmAgent(room) ? AtSign : Hash,
    })),
  ];
  if (!words) return near;

  const terms = words.toLowerCase().split(/[\s#@]+/);
  const fits = (name: string) => terms.every((term) => name.toLowerCase().includes(term));
  const places: Offer[] = [
    ...near.filter(({ label, to }) => fits(`${label} ${to.split("/").at(-1)}`)),
    ...members
      .filter(({ name, slug }) => may("owner") && fits(`${name} ${slug}`))
      .map(({ name, slug }) => ({ label: `Activity of ${name}`, to: agentUrl(slug), icon: Activity })),
    ...tasks
      .filter(({ title }) => fits(title))
      .map(({ id, title }) => ({ label: title, about: "Task", to: taskUrl(id), icon: SquareKanban })),
    ...skills
      .filter(({ name }) => fits(name))
      .map(({ name, kind }) => ({ label: name, about: kind, to: skillUrl(name), icon: GraduationCap })),
    ...pages
      .filter(({ title }) => fits(title))
      .slice(0, MOST_PLACES)
      .map(({ title, path, type }) => ({
        label: title,
        about: path,
        to: pageUrl(path),
        icon: KINDS[type].icon,
      })),
  ];
  const search = { label: `Search for “${words}”`, to: searchUrl(words), icon: Search };
  const ask = {
    label: `Answer “${words}”`,
    about: "From the wiki, with sources",
    to: lookupUrl(words),
    icon: Sparkles,
  };
  const offers = [
    ...places.sort((a, b) => a.label.length - b.label.length).slice(0, MOST_PLACES),
    ...(/[?？؟]$/.test(words) ? [ask, search] : [search, ask]).filter(
      (offer) => offer === search || may("owner"),
    ),
    ...hits.map((hit) => ({
      label: hit.text,
      about: hit.title,
      to: hitUrl(hit),
      icon: KINDS[hit.type].icon,
    })),
  ];
  return [...new Map(offers.map((offer) => [offer.to, offer])).values()];
}
