import { create } from "zustand";
import { persist } from "zustand/middleware";
import { shareBetweenTabs } from "../ui/shareBetweenTabs";

type Session = {
  token: string | null;
  /** The token that a link replaced. Any site can open a link with a wrong one, and must sign no one out. */
  fallback: string | null;
  /** A guest has no token, but a cookie that scripts cannot see. */
  visit?: "on" | "over";
};

export const useSession = create<Session>()(
  persist((): Session => ({ token: null, fallback: null }), { name: "wuphf.session" }),
);
shareBetweenTabs(useSession);

/** Takes the token out of a `#token=…` address. Call it before the router starts, which then never sees one. */
export function acceptSignInLinks(): void {
  acceptSignInLink();
  // A link pasted into an open tab changes only the fragment, so the page does not load again.
  addEventListener("popstate", acceptSignInLink);
}

function acceptSignInLink(): void {
  if (!location.hash.startsWith("#token=")) return;
  const offered = location.hash.slice("#token=".length);
  history.replaceState(null, "", location.pathname + location.search);
  // Sent as it stands in the address, where anything that a header cannot hold is already escaped.
  useSession.setState((session) =>
    offered && offered !== session.token ? { token: offered, fallback: session.token } : session,
  );
}

export function enterAsGuest(): void {
  useSession.setState({ visit: "on" });
}

/** The office refused this token, or with none, the cookie. A late refusal of an earlier one changes nothing. */
export function forgetToken(refused: string | null): void {
  useSession.setState((session) => {
    if (refused !== session.token) return session;
    return refused ? { token: session.fallback, fallback: null } : { visit: session.visit && "over" };
  });
}
