import { Unplug } from "lucide-react";
import styles from "./ConnectionBanner.module.css";
import type { Connection } from "./useLiveOffice";

export function ConnectionBanner({ connection }: { connection: Connection }) {
  return (
    // Always present, since a screen reader announces only changes within a region that it already knows.
    <div role="status">
      {connection === "reconnecting" && (
        <p className={styles.banner}>
          <Unplug size={16} /> Reconnecting to the office… You will miss nothing.
        </p>
      )}
    </div>
  );
}
