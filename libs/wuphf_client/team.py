"""The routes of the team and its work."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from wuphf_client.connection import Connection
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.spending import UsageReport
from wuphf_domain.office.turn_log import LoggedTurn
from wuphf_domain.work.coding import Changes, Inspected, Pruned, Repo
from wuphf_domain.work.plans import Draft
from wuphf_domain.work.requests import Request
from wuphf_domain.work.tasks import Move, Task


class TeamCalls(Connection):
    def config(self) -> dict[str, Any]:
        return dict(self._get("/config").json())

    def configure(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return dict(self._post("/config", changes))

    def controls(self) -> Controls:
        return Controls.model_validate(self._get("/controls").json())

    def open_tasks(
        self,
        drafts: Sequence[Draft],
        *,
        channel: str = "general",
        needs_review: bool = False,
        key: str | None = None,
    ) -> list[Task]:
        plan = {
            "channel": channel,
            "needs_review": needs_review,
            "tasks": [each.model_dump() for each in drafts],
        }
        return list(map(Task.model_validate, self._post("/tasks/plan", plan, key)["tasks"]))

    def tasks(self, *, include_done: bool = False) -> list[Task]:
        return list(
            map(Task.model_validate, self._get("/tasks", {"include_done": include_done}).json()["tasks"])
        )

    def task(self, task_id: str) -> Task:
        return Task.model_validate(self._get(f"/tasks/{_segment(task_id)}").json()["task"])

    def move_task(
        self, task_id: str, move: Move, *, note: str = "", owner: str | None = None, key: str | None = None
    ) -> Task:
        change = {"action": move, "id": task_id, "note": note, "owner": owner}
        return Task.model_validate(self._post("/tasks", change, key)["task"])

    def diff(self, task_id: str) -> Changes:
        return Changes.model_validate(self._get(f"/tasks/{_segment(task_id)}/diff").json())

    def merge(self, task_id: str) -> Task:
        return Task.model_validate(self._post(f"/tasks/{_segment(task_id)}/merge", {})["task"])

    def pull_request(self, task_id: str) -> Task:
        return Task.model_validate(self._post(f"/tasks/{_segment(task_id)}/pull-request", {})["task"])

    def pending_requests(self) -> list[Request]:
        return list(map(Request.model_validate, self._get("/requests").json()["pending"]))

    def answer(
        self, request_id: str, choice: str | None, text: str = "", *, key: str | None = None
    ) -> Request:
        answer = {"id": request_id, "choice_id": choice, "custom_text": text}
        return Request.model_validate(self._post("/requests/answer", answer, key)["request"])

    def cancel_request(self, request_id: str) -> Request:
        return Request.model_validate(
            self._post("/requests", {"action": "cancel", "id": request_id})["request"]
        )

    def repos(self) -> list[Repo]:
        return list(map(Repo.model_validate, self._get("/repos").json()["repos"]))

    def add_repo(self, repo: Repo) -> Inspected:
        return Inspected.model_validate(self._post("/repos", repo.model_dump()))

    def remove_repo(self, name: str) -> Repo:
        return Repo.model_validate(
            self._send(self._http.build_request("DELETE", f"/repos/{_segment(name)}")).json()
        )

    def prune(self) -> Pruned:
        return Pruned.model_validate(self._post("/repos/prune", {}))

    def turns(
        self, *, agent: str | None = None, task: str | None = None, limit: int = 20
    ) -> list[LoggedTurn]:
        found = self._get("/turns", {"agent": agent, "task": task, "limit": limit})
        return list(map(LoggedTurn.model_validate, found.json()["turns"]))

    def usage(self) -> UsageReport:
        return UsageReport.model_validate(self._get("/usage").json())


def _segment(name: str) -> str:
    return quote(name, safe="")
