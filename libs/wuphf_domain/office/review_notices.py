"""What the office says in chat as a review moves on. A notice tags, and so wakes, whoever must act next."""

import json

from wuphf_domain.office.messages import MessagePosted
from wuphf_domain.office.reviews import Review
from wuphf_domain.office.roster import SYSTEM, Roster, is_person, named
from wuphf_domain.office.trust import Trust
from wuphf_domain.text import one_line
from wuphf_domain.wiki.notebooks import NOTEBOOK_READ, REVIEW_ACT

# Two agents that cannot agree would otherwise wake each other for ever.
MOST_RESUBMISSIONS = 3


def notice(review: Review, roster: Roster, trust: Trust = "owner") -> MessagePosted | None:
    """For the review's last step, or for its opening."""
    if not roster.rooms or (told := _told(review)) is None:
        return None
    content, next_to_act = told
    if next_to_act in roster.members and review.count("resubmit") > MOST_RESUBMISSIONS:
        content, next_to_act = f"{content} No agent is woken for it any more: the owner can settle it.", None
    if next_to_act in roster.members and trust != "owner":
        why = f"A member's word opens no notebook, so mention @{next_to_act} to have this taken up."
        content, next_to_act = f"{content} {why}", None
    tagged = (next_to_act,) if next_to_act and next_to_act in roster.members else ()
    return MessagePosted(channel=roster.main_room, sender=SYSTEM, content=content, tagged=tagged)


def _told(review: Review) -> tuple[str, str | None] | None:
    entry, author = f"`{review.source_path}` ({review.id})", review.source_slug
    step = review.history[-1] if review.history else None
    if step is None or step.action == "resubmit":
        reviewer = review.reviewer_slug
        how = f" Read it with {NOTEBOOK_READ}, then decide with {REVIEW_ACT}."
        return (
            f"For {named(reviewer)} to review: {entry} by {named(author)}, "
            f"to become `{review.target_path}`.{_reason(step.note if step else review.rationale)}"
            f"{'' if is_person(reviewer) else how}"
        ), reviewer
    match step.action:
        case "request-changes" | "fail":
            how = "" if is_person(author) else f" Resubmit or withdraw it with {REVIEW_ACT}."
            return f"{entry} goes back to {named(author)}.{_reason(step.note)}{how}", author
        case "promote":
            return f"{entry} was approved, and is now `{review.target_path}`.", None
        case "reject":
            return f"{entry} was rejected by {named(step.actor)}.{_reason(step.note)}", None
        case "withdraw":
            return f"{entry} was withdrawn.", None
        case "expire":
            return f"The review of {entry} has expired.", None
        case _:
            return None


def _reason(note: str) -> str:
    """Quoted, so that it cannot pass for the office's own words."""
    return f" Reason: {json.dumps(one_line(note, 1000), ensure_ascii=False)}" if note.strip() else ""
