import { useMutation } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";

/** `paths` are those of the sources that the files became; `problems` say what was not kept, or not as it was. */
type Kept = { paths: string[]; problems: string[] };

/** Hands files to the office as sources. One that is refused holds up no other. */
export function useIngest(onKept: (paths: string[]) => void) {
  return useMutation({
    mutationFn: async (files: File[]) => {
      const kept: Kept = { paths: [], problems: [] };
      for (const file of files) await ingest(file, kept);
      return kept;
    },
    onSuccess: ({ paths }) => paths.length && onKept(paths),
  });
}

async function ingest(file: File, kept: Kept): Promise<void> {
  try {
    const { artifacts, left_out, remarks } = await bodyOf(
      api.POST("/api/ingest", {
        params: { query: { name: file.name } },
        // The schema calls bytes a string.
        body: "",
        bodySerializer: () => file,
        headers: { "Content-Type": "application/octet-stream" },
      }),
    );
    kept.paths.push(...artifacts.map(({ path }) => path));
    kept.problems.push(
      ...remarks,
      ...left_out.map(({ name, reason }) => `${name}: ${reason}`),
      ...artifacts.flatMap(({ name, masked }) => (masked ? [`${name}: ${masked}`] : [])),
    );
  } catch (error) {
    kept.problems.push(`${file.name} was not added. ${(error as Error).message}`);
  }
}
