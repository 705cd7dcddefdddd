import { CSPProvider } from "@base-ui/react/csp-provider";
import { QueryClientProvider } from "@tanstack/react-query";
import { lazy, useState } from "react";
import { BrowserRouter, Navigate, Route, Routes } from "react-router";
import { createCache } from "../api/cache";
import { ChannelScreen } from "../chat/ChannelScreen";
import { useRoster } from "../office/roster";
import { channelUrl } from "../routes";
import { SearchScreen } from "../search/SearchScreen";
import { SignedOut } from "../session/SignedOut";
import { useSession } from "../session/session";
import { Awaiting } from "../ui/Notice";
import { PageListScreen } from "../wiki/PageListScreen";
import { Shell } from "./Shell";

// The reader brings a YAML parser, which the first screen does not need.
const PageScreen = lazy(async () => ({ default: (await import("../wiki/PageScreen")).PageScreen }));

export function App() {
  const token = useSession((session) => session.token);
  return <CSPProvider disableStyleElements>{token ? <Office key={token} /> : <SignedOut />}</CSPProvider>;
}

function Office() {
  const [cache] = useState(createCache);
  return (
    <QueryClientProvider client={cache}>
      {/* Search boxes keep their text in the address, and a transition would drop their keystrokes. */}
      <BrowserRouter useTransitions={false}>
        <Routes>
          <Route element={<Shell />}>
            <Route path="channels/:slug" element={<ChannelScreen />} />
            <Route path="search" element={<SearchScreen />} />
            <Route path="wiki" element={<PageListScreen />} />
            <Route path="wiki/*" element={<PageScreen />} />
            <Route path="*" element={<FirstChannel />} />
          </Route>
        </Routes>
      </BrowserRouter>
    </QueryClientProvider>
  );
}

function FirstChannel() {
  const roster = useRoster();
  const first = roster.data?.channels[0];
  return first ? <Navigate to={channelUrl(first.slug)} replace /> : <Awaiting query={roster} />;
}
