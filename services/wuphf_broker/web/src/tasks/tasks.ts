import { useQuery } from "@tanstack/react-query";
import { api, bodyOf } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";
import { useIs } from "../session/role";

export type Task = Schemas["Task"];
export type TaskChange = Partial<Schemas["TaskChange"]>;

const MOST_TASKS = 500;

/** Every task that is not over, and the latest that are. */
export function useTasks() {
  return useQuery({
    queryKey: ["get", "/api/tasks", "open and latest"],
    queryFn: async ({ signal }) => {
      const read = (include_done: boolean) =>
        bodyOf(api.GET("/api/tasks", { params: { query: { include_done, limit: MOST_TASKS } }, signal }));
      const [open, latest] = await Promise.all([read(false), read(true)]);
      return [...new Map([...open.tasks, ...latest.tasks].map((task) => [task.id, task])).values()];
    },
  });
}

/** The diff of what was handed in, if that is a commit. */
export function useChanges(task: Task | undefined) {
  return useQuery({
    // Not under its route, since only another commit changes it.
    queryKey: ["changes", task?.evidence?.commit, task?.id],
    queryFn: ({ signal }) =>
      bodyOf(api.GET("/api/tasks/{task_id}/diff", { params: { path: { task_id: `${task?.id}` } }, signal })),
    enabled: useIs("member") && Boolean(task?.evidence),
  });
}

export function isOver(task: Task): boolean {
  return task.status === "done" || task.status === "canceled";
}

/** The last line of git's summary. */
export function changeCount(task: Task): string | undefined {
  return task.evidence?.changes.trim().split("\n").at(-1);
}

export async function changeTask(change: TaskChange, headers: Once): Promise<Task> {
  // The schema's types demand every field that has a default.
  return (await bodyOf(api.POST("/api/tasks", { body: change as Schemas["TaskChange"], headers }))).task;
}
