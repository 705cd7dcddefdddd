"""All that the original's state becomes here."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from wuphf_domain.errors import Refusal
from wuphf_domain.moving.chat import Mover, Post, Sequences, chat_in
from wuphf_domain.moving.names import Names
from wuphf_domain.moving.remarks import Remarks
from wuphf_domain.moving.requests import MovedRequest, moved_request
from wuphf_domain.moving.state import OldState
from wuphf_domain.moving.tasks import MovedTask, tasks_in
from wuphf_domain.moving.team import team_in
from wuphf_domain.office.handbook import Handbook, Policy, add_policy, policy_saying
from wuphf_domain.office.roster import Roster
from wuphf_domain.work.requests import RequestChanged
from wuphf_domain.work.tasks import TaskChanged

# Anything shorter would also be taken out of ordinary words.
_SHORTEST_SECRET = 4


@dataclass(frozen=True)
class Saved:
    """A state file as it was found."""

    file: str
    state: OldState
    at: datetime
    # Why it is this file, or not all of it.
    trouble: str = ""

    @property
    def has_team(self) -> bool:
        return bool(Names(self.state, Remarks()).agents)


@dataclass(frozen=True)
class Move:
    team: Roster
    policies: list[Policy]
    # In the order in which they are to be stored.
    posts: list[Post]
    work: Sequence[MovedTask | MovedRequest]
    report: str

    def work_events(self, sequences: Sequences) -> list[TaskChanged | RequestChanged]:
        return [each.event(sequences) for each in self.work]


def plan_move(saved: Saved, present: Roster, handbook: Handbook, lead: str) -> Move:
    """Either the file or the office must have a team."""
    state, remarks = saved.state, Remarks()
    names = Names(state, remarks)
    mover = Mover(names, team_in(state, names, present, lead, remarks), remarks, dict(_secrets(state)))
    chat = list(chat_in(state.messages, mover, saved.at))
    tasks = tasks_in(state.tasks, mover, saved.at)
    requests = [moved_request(old, mover, saved.at) for old in state.requests if old.is_open]
    policies = list(_policies(state, handbook, mover))
    work: list[MovedTask | MovedRequest] = [*tasks, *requests]
    announcements = sorted((each.posts for each in work), key=_time)
    posts = [post for parts in heapq.merge(chat, announcements, key=_time) for post in parts]
    for name in state.others:
        remarks.add("Lists that are not taken in", name)
    if state.unreadable_rows:
        remarks.add("Entries that could not be read", f"{state.unreadable_rows:,}")
    counts = {
        "Members": len(names.agents.values() & mover.team.members.keys()),
        "channels": len(names.rooms.values() & mover.team.rooms.keys()),
        "messages": len(chat),
        "tasks": len(tasks),
        "open requests": len(requests),
        "policies": len(policies),
    }
    is_unfinished = any(each.task.status in ("open", "in_progress") for each in tasks)
    return Move(mover.team, policies, posts, work, _report(saved, counts, remarks, is_unfinished))


def _time(parts: list[Post]) -> datetime:
    return parts[0].at


def _secrets(state: OldState) -> Iterator[tuple[str, str]]:
    answers = (answer for old in state.requests if old.is_secret for answer in old.typed_answers())
    return ((f"answer {n}", each) for n, each in enumerate(answers, start=1) if len(each) >= _SHORTEST_SECRET)


def _policies(state: OldState, handbook: Handbook, mover: Mover) -> Iterator[Policy]:
    for number, old in enumerate(state.policies, start=1):
        case = old.id or f"policy {number}"
        if not old.active:
            continue
        try:
            policy = policy_saying(mover.safe(old.rule, case))
            handbook = added.handbook if (added := add_policy(handbook, policy)) else handbook
            yield policy
        except Refusal as refusal:
            mover.remarks.add(f"{refusal.message} Left out", case)


def _report(saved: Saved, counts: dict[str, int], remarks: Remarks, is_unfinished: bool) -> str:
    taken = ", ".join(f"{what}: {count:,}" for what, count in counts.items())
    paragraphs = (
        f"Moved in from the original's `{saved.file}`, which stays as it was. {taken}.",
        saved.trouble,
        "No one was woken. `/tasks` lists the tasks under their new ids; "
        "`/task assign ID @MEMBER`, or a reply in its thread, sets one going again."
        if is_unfinished
        else "",
        "\n".join(f"- {line}" for line in remarks.lines()),
    )
    return "\n\n".join(filter(None, paragraphs))
