import { createContext, type ReactNode, use } from "react";
import { useDropzone } from "react-dropzone";
import { addToDraft } from "./drafts";
import styles from "./FileDrop.module.css";
import type { Place } from "./place";
import { useIngest } from "./useIngest";

// An export of a mailbox becomes hundreds of sources.
export const NAMED_SOURCES = 5;

const Files = createContext<{ ingest: ReturnType<typeof useIngest>; choose: () => void } | null>(null);

/** A conversation that takes dropped and pasted files as sources, and names them in its draft. */
export function FileDrop({ place, children }: { place: Place; children: ReactNode }) {
  const ingest = useIngest((paths) => addToDraft(place, paths.slice(0, NAMED_SOURCES).join(" ")));
  const drop = useDropzone({ onDrop: (files) => ingest.mutate(files), noClick: true, noKeyboard: true });
  return (
    <div {...drop.getRootProps({ className: styles.zone, role: undefined })}>
      <Files value={{ ingest, choose: drop.open }}>{children}</Files>
      <input {...drop.getInputProps({ "aria-label": "Files to add" })} />
      {drop.isDragActive && <p className={styles.invitation}>Drop files to keep them as sources</p>}
    </div>
  );
}

export function useFiles() {
  const files = use(Files);
  if (!files) throw new Error("A composer must stand within a FileDrop.");
  return files;
}
