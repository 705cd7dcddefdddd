"""The routes of skills, playbooks, learnings and insights."""

from typing import Any

from wuphf_client.connection import Connection
from wuphf_domain.learning.adding import Install
from wuphf_domain.learning.insights import Insight
from wuphf_domain.learning.learnings import Learning, LearningQuery, Learnings, NewLearning
from wuphf_domain.learning.places import skill_name
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.learning.runs import RunReport
from wuphf_domain.learning.skills import Bundle, Skill, SkillDetail, Skills
from wuphf_domain.learning.standing import Decision


class LearningCalls(Connection):
    def skills(self) -> list[Skill]:
        return Skills.model_validate(self._get("/skills").json()).skills

    def skill(self, name: str) -> SkillDetail:
        return SkillDetail.model_validate(self._get(_route(name)).json())

    def export_skill(self, name: str) -> Bundle:
        return Bundle.model_validate(self._get(f"{_route(name)}/export").json())

    def install_skill(self, install: Install, *, key: str | None = None) -> Skill:
        return _skill(self._post("/skills/install", install.model_dump(mode="json"), key))

    def decide_on_skill(
        self,
        name: str,
        decision: Decision,
        *,
        digest: str | None = None,
        reason: str = "",
        key: str | None = None,
    ) -> Skill:
        return _skill(self._post(f"{_route(name)}/{decision}", {"digest": digest, "reason": reason}, key))

    def note_published(self, name: str, url: str) -> Skill:
        return _skill(self._post(f"{_route(name)}/published", {"url": url}))

    def scan_for_skills(self) -> RoundReport:
        return RoundReport.model_validate(self._post("/skills/scan", {}))

    def record_run(self, report: RunReport, *, key: str | None = None) -> str:
        return str(self._post("/playbook/execution", report.model_dump(), key)["execution_id"])

    def want_lessons(self, name: str) -> None:
        self._post("/playbook/synthesize", {"slug": name})

    def learnings(self, query: LearningQuery) -> list[Learning]:
        return Learnings.model_validate(self._get("/learning/search", query.model_dump()).json()).learnings

    def record_learning(self, learning: NewLearning, *, key: str | None = None) -> str:
        return str(self._post("/learning/record", learning.model_dump(), key)["id"])

    def retract_learning(self, learning_id: str, *, key: str | None = None) -> None:
        self._post("/learning/retract", {"id": learning_id}, key)

    def insights(self) -> list[Insight]:
        return list(map(Insight.model_validate, self._get("/insights").json()["insights"]))

    def consolidate(self) -> RoundReport:
        return RoundReport.model_validate(self._post("/insights/consolidate", {}))


def _route(name: str) -> str:
    return f"/skills/{skill_name(name)}"


def _skill(answer: Any) -> Skill:
    return Skill.model_validate(answer["skill"])
