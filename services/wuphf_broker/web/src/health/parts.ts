/** The office's parts and queues, as `/api/status` names them, and what they mean to a person. */

import type { Schemas } from "../api/types";
import { inWords } from "../ui/format";

export type Health = Schemas["Health"];

export type Part = {
  /** Also the name of its log, and of its container. */
  id: string;
  name: string;
  does: string;
  whileDown: string;
  /** Other names under which it reports. */
  workers?: readonly string[];
  /** The broker asks it only while Postgres answers. */
  needsRows?: boolean;
};

export const SERVERS: readonly Part[] = [
  {
    id: "nats",
    name: "NATS",
    does: "Keeps every event, and carries the work",
    whileDown: "Nothing can be sent or changed, and the services cannot be reached.",
  },
  {
    id: "postgres",
    name: "Postgres",
    does: "Serves messages, tasks and facts",
    whileDown: "Messages, tasks and facts cannot be read, and search cannot go by meaning. Nothing is lost.",
  },
  {
    id: "opensearch",
    name: "OpenSearch",
    does: "Searches by keyword",
    whileDown: "Search cannot go by keyword. Nothing is lost.",
  },
];

export const SERVICES: readonly Part[] = [
  {
    id: "broker",
    name: "Broker",
    does: "Serves this page and the API",
    whileDown: "Nothing can be read or sent, and the other parts cannot be checked.",
  },
  {
    id: "agent-runner",
    name: "Agent runner",
    does: "Runs turns, and calls the models",
    whileDown: "Agents do not answer. What they are asked is kept.",
  },
  {
    id: "wiki-writer",
    name: "Wiki writer",
    does: "Commits to the wiki",
    whileDown: "The wiki cannot be changed, and pages may not open.",
  },
  {
    id: "projector",
    name: "Projector",
    does: "Keeps reads and search up to date",
    whileDown: "New messages and pages do not show, until it catches up.",
    workers: ["vectors"],
  },
  {
    id: "extractor",
    name: "Extractor",
    does: "Finds facts in sources",
    whileDown: "New sources wait for their facts.",
    needsRows: true,
  },
  {
    id: "synthesizer",
    name: "Synthesizer",
    does: "Writes briefs, lessons and insights",
    whileDown: "Briefs, lessons and insights are not brought up to date.",
    workers: ["lessons", "consolidation", "insights"],
    needsRows: true,
  },
  {
    id: "linter",
    name: "Linter",
    does: "Checks the wiki",
    whileDown: "Contradictions and broken links go unnoticed.",
  },
  {
    id: "skill-scanner",
    name: "Skill scanner",
    does: "Proposes skills",
    whileDown: "No skills are proposed.",
    needsRows: true,
  },
  {
    id: "bridge",
    name: "Bridge",
    does: "Carries messages to and from Telegram and OpenClaw",
    whileDown: "No message crosses, until it catches up.",
  },
];

export type State = { is: "up" | "unknown" } | { is: "down"; reason: string };

export function stateOf(part: Part, down: Health["down"]): State {
  // A part's silence says nothing of its own state while the way to it is down.
  const way = part.id === "broker" ? [] : SERVERS.includes(part) ? ["broker"] : ["broker", "nats"];
  if (way.some((id) => id in down)) return { is: "unknown" };
  const reason = [part.id, ...(part.workers ?? [])].map((name) => down[name]).find(Boolean);
  if (reason) return { is: "down", reason };
  return { is: part.needsRows && "postgres" in down ? "unknown" : "up" };
}

const WORK: Record<string, string> = {
  turns: "Turns that run or wait",
  wakes: "Messages that have yet to wake an agent",
  work: "Turns, jobs and writes in the queue",
  commands: "Slash commands",
  tasks: "Changes of tasks to follow up",
  task_sources: "Finished tasks to keep as sources",
  reviews: "Changes of reviews to follow up",
  skill_notices: "Notices about skills",
  commits_by_hand: "A commit by hand to look over",
  embedding_model: "The embedding model, which is loading",
  "postgres.office": "Events that Postgres lacks",
  "postgres.wiki": "Commits that Postgres lacks",
  "opensearch.office": "Events that OpenSearch lacks",
  "opensearch.wiki": "Commits that OpenSearch lacks",
  vectors: "Passages to index by meaning",
  extractor: "Sources to find facts in",
  synthesizer: "Briefs to write",
  lessons: "Playbooks to draw lessons for",
  consolidation: "Insights to draw",
  insights: "Insights to weed",
  "skill-scanner": "Scans for skills",
};

export function workName(queue: string): string {
  return WORK[queue] ?? inWords(queue);
}
