import { FileText, Upload, X } from "lucide-react";
import { useState } from "react";
import { useDropzone } from "react-dropzone";
import { useIngest } from "../chat/useIngest";
import { Problem } from "../ui/Badge";
import { Button, IconButton } from "../ui/Button";
import { List, Muted } from "../ui/Layout";
import styles from "./FileDrop.module.css";

type Source = { name: string; path: string };

const SHOWN_PROBLEMS = 5;

/** Files become sources as they are dropped. One may hold many, as a mailbox does. */
export function useDroppedFiles(first: readonly Source[], most: number) {
  const [files, setFiles] = useState(first);
  const [problems, setProblems] = useState<string[]>([]);
  const ingest = useIngest(() => {});

  async function add(dropped: File[]) {
    setProblems([]);
    for (const file of dropped) {
      const kept = await ingest.mutateAsync([file]);
      setProblems((earlier) => [...earlier, ...kept.problems]);
      setFiles((earlier) => [
        ...earlier.filter(({ path }) => !kept.paths.includes(path)),
        ...kept.paths.map((path) => ({ name: file.name, path })),
      ]);
    }
  }

  const excess = files.length > most ? [`All are kept in the wiki, but a scan reads only ${most}.`] : [];
  return {
    files: files.slice(0, most),
    problems: [...excess, ...problems].slice(0, SHOWN_PROBLEMS),
    isPending: ingest.isPending,
    add,
    leaveOut: (file: Source) => setFiles((earlier) => earlier.filter((each) => each !== file)),
  };
}

export function FileDrop({ dropped }: { dropped: ReturnType<typeof useDroppedFiles> }) {
  const drop = useDropzone({ onDrop: dropped.add, noClick: true, noKeyboard: true });
  return (
    <>
      <div {...drop.getRootProps({ className: styles.drop, role: undefined })} data-over={drop.isDragActive}>
        <input {...drop.getInputProps()} hidden />
        <Upload size={22} />
        <strong role="status">
          {dropped.isPending ? "Reading…" : "Drop a pitch, a price list or notes"}
        </strong>
        <Muted>PDF, Word, markdown or text</Muted>
        <Button onClick={drop.open}>Choose files</Button>
      </div>
      <List aria-label="Files">
        {dropped.files.map((file) => (
          <li key={file.path} className={styles.file}>
            <FileText size={16} /> <span>{file.name}</span>
            <IconButton icon={X} label={`Leave out ${file.name}`} onClick={() => dropped.leaveOut(file)} />
          </li>
        ))}
      </List>
      <Problem error={dropped.problems.length ? { message: dropped.problems.join("\n") } : null} />
    </>
  );
}
