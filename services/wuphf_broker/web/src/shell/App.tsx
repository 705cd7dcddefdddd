import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { Lock } from "lucide-react";
import { useState } from "react";
import { BrowserRouter, Navigate, Outlet, Route, Routes } from "react-router";
import { createCache } from "../api/cache";
import { ChannelScreen } from "../chat/ChannelScreen";
import { useRoster } from "../office/roster";
import { channelUrl, WELCOME_URL } from "../routes";
import { type Role, useIs } from "../session/role";
import { SignedOut } from "../session/SignedOut";
import { useSession } from "../session/session";
import { deferred } from "../ui/deferred";
import { Awaiting, Loading, Notice } from "../ui/Notice";
import { useIsWelcomeDue } from "../welcome/due";
import { Shell } from "./Shell";

const InboxScreen = deferred(() => import("../inbox/InboxScreen"), "InboxScreen");
const BoardScreen = deferred(() => import("../tasks/BoardScreen"), "BoardScreen");
const TaskScreen = deferred(() => import("../tasks/TaskScreen"), "TaskScreen");
const TeamScreen = deferred(() => import("../agents/TeamScreen"), "TeamScreen");
const SkillsScreen = deferred(() => import("../skills/SkillsScreen"), "SkillsScreen");
const SkillScreen = deferred(() => import("../skills/SkillScreen"), "SkillScreen");
const SearchScreen = deferred(() => import("../search/SearchScreen"), "SearchScreen");
const WikiScreen = deferred(() => import("../wiki/WikiScreen"), "WikiScreen");
const PageScreen = deferred(() => import("../wiki/PageScreen"), "PageScreen");
const UsageScreen = deferred(() => import("../usage/UsageScreen"), "UsageScreen");
const HealthScreen = deferred(() => import("../health/HealthScreen"), "HealthScreen");
const SettingsScreen = deferred(() => import("../settings/SettingsScreen"), "SettingsScreen");
const JoinScreen = deferred(() => import("../sharing/JoinScreen"), "JoinScreen");
const WelcomeScreen = deferred(() => import("../welcome/WelcomeScreen"), "WelcomeScreen");

export function App() {
  const token = useSession((session) => session.token);
  const isGuest = useSession((session) => session.visit === "on");
  return (
    <CSPProvider disableStyleElements>
      <Office key={token ?? `${isGuest}`} isSignedIn={Boolean(token) || isGuest} />
    </CSPProvider>
  );
}

function Office({ isSignedIn }: { isSignedIn: boolean }) {
  const [cache] = useState(createCache);
  return (
    <QueryClientProvider client={cache}>
      {/* Search boxes keep their text in the address, and a transition would drop their keystrokes. */}
      <BrowserRouter useTransitions={false}>
        <Routes>
          <Route path="join/:token" element={<JoinScreen />} />
          <Route element={isSignedIn ? <Needing who="owner" /> : <SignedOut />}>
            <Route path={WELCOME_URL} element={<WelcomeScreen />} />
          </Route>
          <Route element={isSignedIn ? <ShellOrWelcome /> : <SignedOut />}>
            <Route path="channels/:slug" element={<ChannelScreen />} />
            <Route path="search" element={<SearchScreen />} />
            <Route element={<Needing who="member" />}>
              <Route path="inbox" element={<InboxScreen />} />
            </Route>
            <Route path="tasks" element={<BoardScreen />} />
            <Route path="tasks/:id" element={<TaskScreen />} />
            <Route path="wiki" element={<WikiScreen />} />
            <Route path="wiki/*" element={<PageScreen />} />
            <Route element={<Needing who="owner" />}>
              <Route path="agents/:slug?" element={<TeamScreen />} />
              <Route path="skills" element={<SkillsScreen />} />
              <Route path="skills/:name" element={<SkillScreen />} />
              <Route path="usage" element={<UsageScreen />} />
              <Route path="health" element={<HealthScreen />} />
              <Route path="settings/:section?" element={<SettingsScreen />} />
            </Route>
            <Route path="*" element={<FirstChannel />} />
          </Route>
        </Routes>
      </BrowserRouter>
    </QueryClientProvider>
  );
}

function Needing({ who }: { who: Role }) {
  if (useIs(who)) return <Outlet />;
  return (
    <Notice icon={Lock} title={`This screen is for ${who === "owner" ? "the owner" : "members"}`}>
      <p>Pick another from the sidebar.</p>
    </Notice>
  );
}

function ShellOrWelcome() {
  const isDue = useIsWelcomeDue();
  if (isDue === undefined) return <Loading />;
  return isDue ? <Navigate to={WELCOME_URL} replace /> : <Shell />;
}

function FirstChannel() {
  const roster = useRoster();
  const first = roster.data?.channels[0];
  return first ? <Navigate to={channelUrl(first.slug)} replace /> : <Awaiting query={roster} />;
}
