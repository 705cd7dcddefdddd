import type { ReactNode } from "react";
import logo from "../ui/logo.svg";
import styles from "./SignedOut.module.css";
import { useSession } from "./session";

export function SignedOut() {
  if (useSession((session) => session.visit === "over")) {
    return (
      <Lobby title="Your access has ended">
        <p>Ask the office’s owner for a new invite.</p>
      </Lobby>
    );
  }
  return (
    <Lobby title="Sign in to your office">
      <p>Run this on the machine where the office runs, then open the link that it prints.</p>
      <code className={styles.command}>wuphf link</code>
      <p className={styles.hint}>
        The link is your key to the office, so keep it to yourself. A guest needs an invite from the owner.
      </p>
    </Lobby>
  );
}

export function Lobby({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className={styles.lobby}>
      <div className={styles.card}>
        <img src={logo} alt="" width={56} height={56} />
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
