"""The routes of skills, playbooks, learnings and insights."""

from wuphf_client.calls import Call, get, post
from wuphf_client.connection import Endpoint
from wuphf_domain.learning.adding import Install
from wuphf_domain.learning.insights import Insight
from wuphf_domain.learning.learnings import Learning, LearningQuery, NewLearning
from wuphf_domain.learning.places import skill_name
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.learning.runs import RunReport
from wuphf_domain.learning.skills import Bundle, Skill, SkillDetail
from wuphf_domain.learning.standing import Decision


class LearningCalls:
    @Endpoint
    def skills(self) -> Call[list[Skill]]:
        return get("/skills").giving(list[Skill], at="skills")

    @Endpoint
    def skill(self, name: str) -> Call[SkillDetail]:
        return get(_route(name)).giving(SkillDetail)

    @Endpoint
    def export_skill(self, name: str) -> Call[Bundle]:
        return get(f"{_route(name)}/export").giving(Bundle)

    @Endpoint
    def install_skill(self, install: Install, *, key: str | None = None) -> Call[Skill]:
        return post("/skills/install", install.model_dump(mode="json"), key).giving(Skill, at="skill")

    @Endpoint
    def decide_on_skill(
        self,
        name: str,
        decision: Decision,
        *,
        digest: str | None = None,
        reason: str = "",
        key: str | None = None,
    ) -> Call[Skill]:
        body = {"digest": digest, "reason": reason}
        return post(f"{_route(name)}/{decision}", body, key).giving(Skill, at="skill")

    @Endpoint
    def note_published(self, name: str, url: str) -> Call[Skill]:
        return post(f"{_route(name)}/published", {"url": url}).giving(Skill, at="skill")

    @Endpoint
    def scan_for_skills(self) -> Call[RoundReport]:
        return post("/skills/scan", {}).giving(RoundReport)

    @Endpoint
    def record_run(self, report: RunReport, *, key: str | None = None) -> Call[str]:
        return post("/playbook/execution", report.model_dump(), key).giving(str, at="execution_id")

    @Endpoint
    def want_lessons(self, name: str) -> Call[None]:
        return post("/playbook/synthesize", {"slug": name}).giving_nothing()

    @Endpoint
    def learnings(self, query: LearningQuery) -> Call[list[Learning]]:
        return get("/learning/search", query.model_dump()).giving(list[Learning], at="learnings")

    @Endpoint
    def record_learning(self, learning: NewLearning, *, key: str | None = None) -> Call[str]:
        return post("/learning/record", learning.model_dump(), key).giving(str, at="id")

    @Endpoint
    def retract_learning(self, learning_id: str, *, key: str | None = None) -> Call[None]:
        return post("/learning/retract", {"id": learning_id}, key).giving_nothing()

    @Endpoint
    def insights(self) -> Call[list[Insight]]:
        return get("/insights").giving(list[Insight], at="insights")

    @Endpoint
    def consolidate(self) -> Call[RoundReport]:
        return post("/insights/consolidate", {}).giving(RoundReport)


def _route(name: str) -> str:
    return f"/skills/{skill_name(name)}"
