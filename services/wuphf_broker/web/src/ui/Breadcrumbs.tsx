import { ChevronRight } from "lucide-react";
import { Link } from "react-router";
import styles from "./Breadcrumbs.module.css";

type Props = { trail: readonly (readonly [label: string, to: string])[]; here: string };

export function Breadcrumbs({ trail, here }: Props) {
  return (
    <nav className={styles.breadcrumbs} aria-label="Breadcrumbs">
      {trail.map(([label, to]) => (
        <span key={to}>
          <Link to={to}>{label}</Link>
          <ChevronRight size={14} />
        </span>
      ))}
      <strong>{here}</strong>
    </nav>
  );
}
