"""Skills and learnings as lines of text, for chat, a terminal or a model."""

from wuphf_domain.learning.learnings import EVERYWHERE, Learning
from wuphf_domain.learning.rounds import RoundReport
from wuphf_domain.learning.skills import Skill, SkillDetail
from wuphf_domain.office.roster import named
from wuphf_domain.text import one_line

_ORIGINS = {"scanner": "the scanner", "failures": "repeated failures"}
_SHOWN_RUNS = 5


def skill_line(skill: Skill) -> str:
    remarks = [skill.status, *(["playbook"] if skill.kind == "playbook" else [])]
    if skill.has_unapproved_edit:
        remarks.append("an edit waits")
    if skill.uses or skill.run_count:
        remarks.append(record_of(skill))
    if skill.is_failing:
        remarks.append("FAILING")
    return f"{skill.name} ({', '.join(remarks)}): {one_line(skill.problem or skill.description, 120)}"


def record_of(skill: Skill) -> str:
    worked = f"{skill.outcomes.get('success', 0)} of {skill.run_count} runs worked"
    return f"loaded {skill.uses}×, {worked if skill.run_count else 'no outcome reported'}"


def origin_of(skill: Skill) -> str:
    if skill.hub:
        return f"the hub {skill.hub}{f' at {skill.revision[:12]}' if skill.revision else ''}"
    if skill.origin == "playbook":
        return f"a playbook by {named(skill.created_by)}"
    return _ORIGINS.get(skill.origin) or named(skill.created_by)


def skill_in_full(detail: SkillDetail) -> list[str]:
    """All but its text."""
    skill = detail.skill
    approval = skill.approved_by and f"by {named(skill.approved_by)} on {skill.approved_at:%Y-%m-%d}"
    edit = f"by {named(skill.edited_by)}. Until it is approved, agents get the text as it was"
    runs = [f"{run.id} {run.created_at:%Y-%m-%d} {run.outcome}: {one_line(run.words)}" for run in detail.runs]
    cited = {run_id for lesson in skill.lessons for run_id in lesson.runs}
    facts = {
        "File": [skill.path],
        "Attachments": detail.attachments,
        "Origin": [origin_of(skill)],
        "Sources": skill.sources,
        "Approved": [approval] if approval else [],
        "Edited": [edit] if skill.has_unapproved_edit else [],
        "To approve": ["only a person" if skill.needs_person else "the lead or a person"]
        if skill.waits_for_approval and not skill.problem
        else [],
        "Digest": [skill.digest],
        "Guard": list(map(str, detail.findings)) or ["no objection"],
        "Problem": [skill.problem] if skill.problem else [],
        "Published": skill.published,
        "Lessons": [f"{lesson.text} ({', '.join(lesson.runs)})" for lesson in skill.lessons],
        "Runs": [line for line in runs[:-_SHOWN_RUNS] if line.split()[0] in cited] + runs[-_SHOWN_RUNS:],
    }
    lines = [skill_line(skill)]
    for label, told in facts.items():
        shown = [one_line(each, 600) for each in told]
        lines += (
            [f"{label}:", *(f"  {each}" for each in shown)]
            if shown[1:]
            else [f"{label}: {each}" for each in shown]
        )
    return lines


def learning_line(learning: Learning) -> str:
    scope = "" if learning.scope == EVERYWHERE else f" for {learning.scope}"
    weight = (
        "stated by a person"
        if learning.trusted
        else f"{learning.effective_confidence}/10, {named(learning.created_by)}"
    )
    return one_line(
        f"{learning.id} {learning.key} ({learning.type}{scope}, {weight}): {learning.insight}", 4_200
    )


def round_lines(report: RoundReport) -> list[str]:
    ending = report.waiting_for or (
        "More is left for the next round." if report.has_more else "Nothing is left."
    )
    return [*report.results, *report.problems, f"Questions to a model: {report.calls}. {ending}"]
