"""The routes of the team, its chat and its work."""

from collections.abc import Mapping, Sequence
from typing import Any

from wuphf_client.calls import Call, get, post, request, segment
from wuphf_client.connection import Endpoint
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.messages import Message
from wuphf_domain.office.roster import Channel, Member
from wuphf_domain.office.spending import UsageReport
from wuphf_domain.office.turn_log import LoggedTurn
from wuphf_domain.work.coding import Changes, Inspected, Pruned, Repo
from wuphf_domain.work.plans import Draft
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Move, Task


class TeamCalls:
    @Endpoint
    def members(self) -> Call[list[Member]]:
        return get("/office-members").giving(list[Member], at="members")

    @Endpoint
    def channels(self) -> Call[list[Channel]]:
        return get("/channels").giving(list[Channel], at="channels")

    @Endpoint
    def post_message(
        self, channel: str, content: str, *, reply_to: int | None = None, key: str | None = None
    ) -> Call[int]:
        message = {"channel": channel, "content": content, "reply_to": reply_to}
        return post("/messages", message, key).giving(int, at="id")

    @Endpoint
    def messages(
        self, channel: str, *, limit: int = 50, since_id: int | None = None, before_id: int | None = None
    ) -> Call[list[Message]]:
        query = {"channel": channel, "limit": limit, "since_id": since_id, "before_id": before_id}
        return get("/messages", query).giving(list[Message], at="messages")

    @Endpoint
    def config(self) -> Call[dict[str, Any]]:
        return get("/config").giving(dict[str, Any])

    @Endpoint
    def configure(self, changes: Mapping[str, Any]) -> Call[dict[str, Any]]:
        return post("/config", changes).giving(dict[str, Any])

    @Endpoint
    def controls(self) -> Call[Controls]:
        return get("/controls").giving(Controls)

    @Endpoint
    def open_tasks(
        self,
        drafts: Sequence[Draft],
        *,
        channel: str = "general",
        needs_review: bool = False,
        key: str | None = None,
    ) -> Call[list[Task]]:
        plan = {
            "channel": channel,
            "needs_review": needs_review,
            "tasks": [each.model_dump() for each in drafts],
        }
        return post("/tasks/plan", plan, key).giving(list[Task], at="tasks")

    @Endpoint
    def tasks(self, *, include_done: bool = False) -> Call[list[Task]]:
        return get("/tasks", {"include_done": include_done}).giving(list[Task], at="tasks")

    @Endpoint
    def task(self, task_id: str) -> Call[Task]:
        return get(f"/tasks/{segment(task_id)}").giving(Task, at="task")

    @Endpoint
    def move_task(
        self, task_id: str, move: Move, *, note: str = "", owner: str | None = None, key: str | None = None
    ) -> Call[Task]:
        change = {"action": move, "id": task_id, "note": note, "owner": owner}
        return post("/tasks", change, key).giving(Task, at="task")

    @Endpoint
    def diff(self, task_id: str) -> Call[Changes]:
        return get(f"/tasks/{segment(task_id)}/diff").giving(Changes)

    @Endpoint
    def merge(self, task_id: str) -> Call[Task]:
        return post(f"/tasks/{segment(task_id)}/merge", {}).giving(Task, at="task")

    @Endpoint
    def pull_request(self, task_id: str) -> Call[Task]:
        return post(f"/tasks/{segment(task_id)}/pull-request", {}).giving(Task, at="task")

    @Endpoint
    def pending_requests(self) -> Call[list[Request]]:
        return get("/requests").giving(list[Request], at="pending")

    @Endpoint
    def answer(
        self, request_id: str, choice: str | None, text: str = "", *, key: str | None = None
    ) -> Call[Request]:
        answer = {"id": request_id, "choice_id": choice, "custom_text": text}
        return post("/requests/answer", answer, key).giving(Request, at="request")

    @Endpoint
    def cancel_request(self, request_id: str) -> Call[Request]:
        return post("/requests", {"action": "cancel", "id": request_id}).giving(Request, at="request")

    @Endpoint
    def repos(self) -> Call[list[Repo]]:
        return get("/repos").giving(list[Repo], at="repos")

    @Endpoint
    def add_repo(self, repo: Repo) -> Call[Inspected]:
        return post("/repos", repo.model_dump()).giving(Inspected)

    @Endpoint
    def remove_repo(self, name: str) -> Call[Repo]:
        return request("DELETE", f"/repos/{segment(name)}").giving(Repo)

    @Endpoint
    def prune(self) -> Call[Pruned]:
        return post("/repos/prune", {}).giving(Pruned)

    @Endpoint
    def turns(
        self, *, agent: str | None = None, task: str | None = None, limit: int = 20
    ) -> Call[list[LoggedTurn]]:
        return get("/turns", {"agent": agent, "task": task, "limit": limit}).giving(
            list[LoggedTurn], at="turns"
        )

    @Endpoint
    def usage(self) -> Call[UsageReport]:
        return get("/usage").giving(UsageReport)
