import logo from "../ui/logo.svg";
import styles from "./SignedOut.module.css";

export function SignedOut() {
  return (
    <main className={styles.lobby}>
      <div className={styles.card}>
        <img src={logo} alt="" width={56} height={56} />
        <h1>Sign in to your office</h1>
        <p>Run this on the machine where the office runs, then open the link that it prints.</p>
        <code className={styles.command}>wuphf link</code>
        <p className={styles.hint}>The link is your key to the office, so keep it to yourself.</p>
      </div>
    </main>
  );
}
