import { Archive, BadgeCheck, Hourglass, NotebookPen } from "lucide-react";
import { Link } from "react-router";
import { useRead } from "../api/client";
import { ReviewActions } from "../inbox/Promotion";
import { isOpen, type Review } from "../inbox/reviews";
import { useNames } from "../office/roster";
import { skillUrl } from "../routes";
import { useIs } from "../session/role";
import { type Skill, waitsForApproval } from "../skills/skills";
import { Callout } from "../ui/Badge";
import { inWords } from "../ui/format";
import { Stack } from "../ui/Layout";
import { isArtifact, notebookOwner } from "./paths";

/** How far a page may be trusted, where that is not as far as any team page. */
export function Standing({ path }: { path: string }) {
  const nameOf = useNames();
  const forMembers = { enabled: useIs("member") };
  const skill = useRead("get", "/api/skills", {}, forMembers).data?.skills.find((each) => each.path === path);
  const review = useRead("get", "/api/review/list", {}, forMembers).data?.reviews.findLast(
    (each) => each.source_path === path,
  );
  const author = notebookOwner(path);

  if (review && isOpen(review)) {
    return (
      <Callout tone="accent" icon={Hourglass}>
        <Stack gap="small">
          <p>
            <strong>Proposal.</strong> {nameOf(review.source_slug)} wants this to become {review.target_path}.{" "}
            Reviewer: {nameOf(review.reviewer_slug)}.
          </p>
          <ReviewActions review={review} />
        </Stack>
      </Callout>
    );
  }
  if (author) {
    return (
      <Callout tone="warning" icon={NotebookPen}>
        <strong>Notebook.</strong> Working notes of {nameOf(author)}. {verdictOn(review)}
      </Callout>
    );
  }
  if (isArtifact(path)) {
    return (
      <Callout icon={Archive}>
        <strong>Source.</strong> Kept as it came. Facts quote it, and no one edits it.
      </Callout>
    );
  }
  return skill && <SkillStanding skill={skill} />;
}

function SkillStanding({ skill }: { skill: Skill }) {
  const more = <Link to={skillUrl(skill.name)}>See its runs and approvals</Link>;
  if (waitsForApproval(skill)) {
    return (
      <Callout tone="accent" icon={Hourglass}>
        <strong>Proposal.</strong> This text instructs no one until it is approved. {more}
      </Callout>
    );
  }
  return skill.status === "active" ? (
    <Callout tone="good" icon={BadgeCheck}>
      <strong>Approved.</strong> Agents follow this {skill.kind}. {more}
    </Callout>
  ) : (
    <Callout icon={Archive}>
      This {skill.kind} is {skill.status}, and instructs no one. {more}
    </Callout>
  );
}

function verdictOn(review: Review | undefined): string {
  if (!review) return "No one has reviewed them.";
  if (review.commit_sha) return `They became ${review.target_path}.`;
  return `Their review: ${inWords(review.state).toLowerCase()}. ${review.history.at(-1)?.note ?? ""}`;
}
