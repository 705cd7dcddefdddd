import { Search } from "lucide-react";
import type { ComponentProps } from "react";
import styles from "./SearchField.module.css";

export function SearchField({ label, ...props }: ComponentProps<"input"> & { label: string }) {
  return (
    <label className={styles.field}>
      <Search size={16} />
      <input type="search" aria-label={label} placeholder={label} autoComplete="off" {...props} />
    </label>
  );
}
