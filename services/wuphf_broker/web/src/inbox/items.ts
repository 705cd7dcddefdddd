/** All that waits for the person, gathered from where each thing is kept. */

import type { Route } from "../api/cache";
import { api, useRead } from "../api/client";
import type { Schemas } from "../api/types";
import type { Once } from "../api/useAction";
import { OWNER } from "../office/roster";
import { useMay } from "../session/role";
import { decideOnSkill, type Skill, waitsForApproval } from "../skills/skills";
import { changeTask, type Task, useTasks } from "../tasks/tasks";
import { approveAction, isWaiting, type OutsideAction, rejectAction, useOpenActions } from "./actions";
import { approveReview, isOpen, type Review, rejectReview } from "./reviews";

export type Finding = Schemas["LintFinding-Output"];
type Settle = (headers: Once) => Promise<unknown>;

export type Item = {
  /** It changes with what is asked for, so that a selection never comes to cover something unseen. */
  key: string;
  label: string;
  title: string;
  by?: string;
  since?: string | null;
  /** What a batch does with it. One that needs words, or a choice, has none. */
  accept?: Settle;
  decline?: Settle;
} & (
  | { request: Schemas["Request"] }
  | { action: OutsideAction }
  | { task: Task }
  | { review: Review }
  | { skill: Skill }
  | { finding: Finding }
  | { job: Schemas["FailedJob"] }
);

export const INBOX_ROUTES: readonly Route[] = [
  "/api/requests",
  "/api/actions",
  "/api/tasks",
  "/api/review/",
  "/api/skills",
  "/api/wiki/contradictions",
  "/api/dead-letters",
];

const REQUEST_LABELS = { approval: "Approval", choice: "Question", interview: "Question", secret: "Secret" };
const HALTS = ["agent", "limit", "failure"];

export function useInbox() {
  const may = useMay();
  const forMembers = { enabled: may("member") };
  const requests = useRead("get", "/api/requests");
  const actions = useOpenActions();
  const tasks = useTasks();
  const reviews = useRead("get", "/api/review/list", {}, forMembers);
  const skills = useRead("get", "/api/skills", {}, forMembers);
  const contradictions = useRead("get", "/api/wiki/contradictions", {}, forMembers);
  const jobs = useRead("get", "/api/dead-letters", {}, { enabled: may("owner") });
  const reads = [requests, actions, tasks, reviews, skills, contradictions, jobs];
  const items = [
    ...(requests.data?.pending.map(ofRequest) ?? []),
    ...(actions.data?.actions.map(ofAction) ?? []),
    ...(tasks.data?.filter(needsPerson).map(ofTask) ?? []),
    ...(reviews.data?.reviews.filter(isPersons).map(ofReview) ?? []),
    ...(skills.data?.skills.filter(waitsForApproval).map(ofSkill) ?? []),
    ...(contradictions.data?.findings.map(ofContradiction) ?? []),
    ...(jobs.data?.dead_letters.map(ofJob) ?? []),
  ];
  return {
    items: may("member") ? items : [],
    isRead: reads.every(({ data, isEnabled }) => data || !isEnabled),
    error: reads.find(({ error }) => error)?.error,
  };
}

function isPersons(review: Review): boolean {
  return isOpen(review) && (review.human_only || review.reviewer_slug === OWNER);
}

function needsPerson({ status, reviewer, blocked_by, trust, repo }: Task): boolean {
  if (status === "blocked" && trust === "outsider" && repo) return true;
  return status === "review" ? reviewer === OWNER : status === "blocked" && HALTS.includes(blocked_by ?? "");
}

function ofRequest(request: Schemas["Request"]): Item {
  const { id, kind } = request;
  const answer = (choice_id: string) => (headers: Once) =>
    api.POST("/api/requests/answer", { body: { id, choice_id, custom_text: "" }, headers });
  const settles = kind === "approval" ? { accept: answer("approve"), decline: answer("reject") } : {};
  const told = { label: REQUEST_LABELS[kind], title: request.question, by: request.agent };
  return { key: id, request, since: request.created_at, ...told, ...settles };
}

function ofAction(action: OutsideAction): Item {
  const settles = {
    accept: (headers: Once) => approveAction(action, headers),
    decline: (headers: Once) => rejectAction(action, "", headers),
  };
  const isUnknown = action.status === "unknown";
  return {
    key: `${action.id} ${isUnknown ? "unknown" : action.version}`,
    action,
    label: isUnknown ? "Unknown outcome" : "Action",
    title: action.title,
    by: action.proposed_by,
    since: action.created_at,
    ...(isWaiting(action) ? settles : {}),
  };
}

function ofTask(task: Task): Item {
  const isReview = task.status === "review";
  return {
    key: `${task.id} ${task.status} ${task.round}`,
    task,
    label: isReview ? "Review" : "Blocked task",
    title: task.title,
    by: task.owner ?? undefined,
    accept: (headers) =>
      changeTask(
        { id: task.id, action: isReview ? "approve" : "resume", expected_round: task.round },
        headers,
      ),
  };
}

function ofReview(review: Review): Item {
  return {
    key: `${review.id} ${review.version}`,
    review,
    label: "Promotion",
    title: review.target_path,
    by: review.source_slug,
    since: review.created_at,
    accept: (headers) => approveReview(review, headers),
    decline: (headers) => rejectReview(review, "", headers),
  };
}

function ofSkill(skill: Skill): Item {
  return {
    key: `${skill.name} ${skill.digest}`,
    skill,
    label: skill.has_unapproved_edit ? `Edit of a ${skill.kind}` : `New ${skill.kind}`,
    title: skill.name,
    by: skill.edited_by,
    accept: (headers) => decideOnSkill(skill, "approve", headers),
    decline: (headers) => decideOnSkill(skill, "reject", headers),
  };
}

function ofContradiction(finding: Finding): Item {
  const key = `${finding.entity_slug} ${finding.fact_ids}`;
  return { key, finding, label: "Contradiction", title: `Two facts about ${finding.entity_slug} disagree` };
}

export function ofJob(job: Schemas["FailedJob"]): Item {
  const body = { ids: [job.id] };
  return {
    key: `job ${job.id}`,
    job,
    label: "Failed job",
    title: job.about,
    since: job.failed_at,
    accept: job.can_be_retried
      ? (headers) => api.POST("/api/dead-letters/retry", { body, headers })
      : undefined,
    decline: (headers) => api.POST("/api/dead-letters/drop", { body, headers }),
  };
}
