import { usePrefetchQuery } from "@tanstack/react-query";
import { Menu, X } from "lucide-react";
import { useRef } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { Outlet, useLocation } from "react-router";
import { InboxNotifications } from "../inbox/notifications";
import { ConnectionBanner } from "../live/ConnectionBanner";
import { type Connection, useLiveOffice } from "../live/useLiveOffice";
import { Palette } from "../palette/Palette";
import { IconButton } from "../ui/Button";
import { Failure, Loading } from "../ui/Notice";
import { catalogQuery } from "../wiki/queries";
import styles from "./Shell.module.css";
import { Brand, Sidebar } from "./Sidebar";

// Most likely the office was upgraded, and no longer serves the scripts that this tab asks for.
const CRASH = new Error("The page met a fault. Loading it again usually mends that, and keeps your drafts.");

export function Shell() {
  const connection = useLiveOffice();
  // All that is read before the event stream begins must be read again.
  return connection === "connecting" ? <Loading /> : <Frame connection={connection} />;
}

function Frame({ connection }: { connection: Connection }) {
  // The slowest read, and every link into the wiki waits for it.
  usePrefetchQuery(catalogQuery);
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  return (
    <div className={styles.shell}>
      <button type="button" className={styles.skip} onClick={() => main.current?.focus()}>
        Skip the menu
      </button>
      <InboxNotifications />
      <Palette />
      <div className={styles.docked}>
        <Sidebar />
      </div>
      <PhoneBar />
      <main ref={main} className={styles.main} tabIndex={-1}>
        <ConnectionBanner connection={connection} />
        <ErrorBoundary
          fallback={<Failure error={CRASH} retry={() => location.reload()} />}
          resetKeys={[pathname]}
        >
          <Outlet />
        </ErrorBoundary>
      </main>
    </div>
  );
}

/** On a narrow screen the sidebar is a drawer. As a modal dialog, it holds the focus and closes on Escape. */
function PhoneBar() {
  const drawer = useRef<HTMLDialogElement>(null);
  const close = () => drawer.current?.close();
  return (
    <header className={styles.bar}>
      <IconButton icon={Menu} label="Open the menu" onClick={() => drawer.current?.showModal()} />
      <Brand />
      <dialog ref={drawer} className={styles.drawer} aria-label="Menu" closedby="any">
        <Sidebar onNavigate={close} action={<IconButton icon={X} label="Close the menu" onClick={close} />} />
      </dialog>
    </header>
  );
}
