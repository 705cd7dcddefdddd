import { create } from "zustand";
import { persist } from "zustand/middleware";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";

const MOST_REFUSALS = 2000;

type Refusal = { path: string; id: string };

const useStore = create<{ refusals: Refusal[] }>()(
  persist(() => ({ refusals: [] as Refusal[] }), { name: "wuphf.refusals" }),
);
shareBetweenTabs(useStore);

/** The ids of the suggestions that the person has refused for a page, in this browser. */
export function useRefused(path: string): Set<string> {
  const { refusals } = useStore();
  return new Set(refusals.filter((each) => each.path === path).map(({ id }) => id));
}

export function refuse(path: string, id: string): void {
  useStore.setState(({ refusals }) => ({ refusals: [...refusals, { path, id }].slice(-MOST_REFUSALS) }));
}

export function forgetRefusals(path: string): void {
  useStore.setState(({ refusals }) => ({ refusals: refusals.filter((each) => each.path !== path) }));
}
