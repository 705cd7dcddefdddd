import styles from "./Actor.module.css";
import { Avatar } from "./Avatar";
import { useDisplayName } from "./roster";

/** A face and a name, within a line. */
export function Actor({ actor }: { actor: string }) {
  return (
    <span className={styles.actor}>
      <Avatar actor={actor} size="small" /> {useDisplayName(actor)}
    </span>
  );
}
