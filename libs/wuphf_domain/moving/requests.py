"""The original's requests that still wait for an answer."""

import re
from dataclasses import dataclass
from datetime import datetime

from wuphf_domain.moving.chat import Mover, Post, Sequences
from wuphf_domain.moving.state import OldRequest
from wuphf_domain.text import one_line
from wuphf_domain.work.requests import Kind, Question, Request, RequestChanged

_QUESTION_CHARACTERS, _MOST_OPTIONS = 3000, 10
_VERDICT = re.compile(r"approve|reject|confirm|yes|no", re.IGNORECASE)


@dataclass(frozen=True)
class MovedRequest:
    posts: list[Post]
    asked: Question

    def event(self, sequences: Sequences) -> RequestChanged:
        post = self.posts[0]
        request = Request(
            id=f"request-{sequences[post.key]}",
            agent=post.message.sender,
            channel=post.message.channel,
            thread_id=None,
            task=None,
            options=self.asked.offered(),
            created_at=post.at,
            **self.asked.model_dump(include={"kind", "question", "secret_name", "blocking"}),
        )
        return RequestChanged(request=request, command_id=post.key)


def moved_request(old: OldRequest, mover: Mover, saved_at: datetime) -> MovedRequest:
    case, key, team = old.id or "a request with no id", mover.key("request", old.id), mover.team
    question = mover.safe(old.question.strip() or old.title.strip() or case, case)
    # Its advice comes first.
    listed = sorted(old.options, key=lambda option: not option.id or option.id != old.recommended_id)
    labels = [label for each in listed if (label := one_line(mover.safe(each.label or each.id, case)))]
    if len(question) > _QUESTION_CHARACTERS or len(labels) > _MOST_OPTIONS:
        mover.remarks.add("Shortened", case)
    if (agent := mover.names.agent(old.sender)) not in team.members:
        mover.remarks.add("Requests whose answer goes to the lead, since no member asked", case)
        agent = team.lead
    asked = Question(
        question=question[:_QUESTION_CHARACTERS],
        kind=_kind(old, len(labels)),
        options=tuple(labels[:_MOST_OPTIONS]),
        secret_name=f"MOVED_{key[:6].upper()}" if old.is_secret else None,
        blocking=old.blocking,
    )
    channel = mover.channel(old.channel)
    # In a channel that is not shown, its answer would wake no one.
    announcement = asked.announcement(agent, channel if channel in team.channels else f"dm-{agent}", None)
    return MovedRequest(mover.in_parts(Post(key, old.created_at or saved_at, announcement), case), asked)


def _kind(old: OldRequest, options: int) -> Kind:
    if old.is_secret:
        return "secret"
    if old.kind in ("approval", "confirm") and all(_VERDICT.match(each.id) for each in old.options):
        return "approval"
    return "choice" if options > 1 and old.kind not in ("interview", "freeform") else "interview"
