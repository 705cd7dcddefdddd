import { api, bodyOf, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";

export type Task = Schemas["Task"];
export type TaskChange = Partial<Schemas["TaskChange"]>;

const MOST_TASKS = 500;

/** Every task that is not over, and the latest that are. */
export function useTasks() {
  const open = useRead("get", "/api/tasks", { params: { query: { limit: MOST_TASKS } } });
  const all = useRead("get", "/api/tasks", { params: { query: { include_done: true, limit: MOST_TASKS } } });
  const over = all.data?.tasks.filter(({ id }) => !open.data?.tasks.some((task) => task.id === id)) ?? [];
  return { data: open.data && [...open.data.tasks, ...over], error: open.error, refetch: open.refetch };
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
