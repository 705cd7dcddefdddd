"""From a goal in a channel to tested, reviewed commits."""

import json
import re

from tests.support.repositories import git
from tests.support.scripted_model import Say, Use

SHOP = {
    "AGENTS.md": "Prices are whole cents.\n",
    "prices.py": "def total(cents):\n    return sum(cents)\n",
    "check.py": "from prices import *\nassert total([100, 250]) == 350\n",
    ".gitignore": "__pycache__\nready\n",
}
DISCOUNT = "\n\ndef discounted(cents):\n    return cents * 9 // 10\n"


def test_a_goal_becomes_reviewed_work_and_a_tested_commit(team, office, room, tmp_path):
    repo = team.add_repo(
        tmp_path / "shop", SHOP, setup="touch ready", test="test -e ready && python3 check.py"
    )
    plan = [
        {"title": "Announce it", "assignee": "gtm", "depends_on": ["Test the discount"]},
        {"title": "Add a discount", "repo": repo, "details": "Ten per cent."},
        {"title": "Test the discount", "assignee": "eng", "repo": repo, "depends_on": ["Add a discount"]},
    ]

    def script(turn):
        match turn.agent, turn.title, turn.status:
            case "ceo", None, _ if "Launch a discount" in turn.new:
                return [Use("team_plan", tasks=plan), Say("Three tasks are under way.")]
            case "ceo", None, _:
                return [Say("The discount is built, tested and announced.")]
            case "ceo", _, "review":
                return [Use("team_tasks", id=turn.task["id"]), Use("team_task", action="approve")]
            case "eng", "Add a discount", "open":
                return [Use("team_task", action="claim")]
            case "eng", "Add a discount", _:
                return [
                    Use(
                        "workspace_write",
                        path="prices.py",
                        replacing="sum(cents)\n",
                        content=f"oops{DISCOUNT}",
                    ),
                    Use("team_task", action="complete", note="Added discounted()."),
                    Use("workspace_shell", command="sed -i 's/oops/sum(cents)\\n/' prices.py"),
                    Use("team_task", action="complete", note="Added discounted()."),
                ]
            case "eng", "Test the discount", _:
                return [
                    Use("workspace_shell", command="echo 'assert discounted(1000) == 900' >> check.py"),
                    Use("team_task", action="complete", note="Covered."),
                ]
            case "gtm", "Announce it", _ if "Approve" not in turn.new:
                return [Use("team_request", kind="approval", question="May I mail all customers?")]
            case "gtm", "Announce it", _:
                return [Use("team_task", action="complete", note="The mail is drafted.")]

    team.follows(script)
    office.ask(room, "Launch a discount this week")
    [request] = team.pending()
    added, tested, announced = team.tasks(room)
    assert [task["status"] for task in (added, tested, announced)] == ["done", "done", "blocked"]

    office.ask(room, f"/answer {request['id']} approve")

    assert {(task["status"], task["reviewer"]) for task in team.tasks(room)} == {("done", "ceo")}
    assert office.said(room)[-1] == ("ceo", "The discount is built, tested and announced.")
    assert "The mail is drafted." in team.turns[-1].packet
    shop, evidence = tmp_path / "shop", tested["evidence"]
    assert (evidence["tests"]["status"], evidence["base"]) == (0, added["evidence"]["commit"])
    assert git(shop, "rev-parse", evidence["branch"]) == evidence["commit"]
    assert git(shop, "log", "-1", "--format=%an: %s", evidence["branch"]) == "eng: Test the discount"
    assert any("FAILED" in result and "NameError" in result for result in team.results)
    assert any("+def discounted" in json.loads(r)["diff"] for r in team.results if r.startswith('{"task"'))
    assert all(
        "Prices are whole cents" in turn.packet for turn in team.turns if "workspace_shell" in turn.tools
    )
    assert (git(shop, "rev-list", "--count", "main"), git(shop, "status", "--short")) == ("1", "")
    shown = office.cli("task", "show", tested["id"]).stdout
    assert ("The tests passed" in shown, "+assert discounted(1000)" in shown) == (True, True)
    assert office.search("mail is drafted", type="artifact", under="wiki/artifacts/tasks/")

    office.cli("task", "merge", tested["id"])

    assert "discounted(1000)" in (shop / "check.py").read_text()


def test_a_plan_of_twenty_tasks_finishes_on_default_settings(team, office, room):
    plan = [
        {"title": f"Step {n}", "assignee": ("eng", "gtm")[n % 2], "depends_on": [f"Step {n - 5}"][: n > 4]}
        for n in range(20)
    ]

    def script(turn):
        if turn.status:
            return [
                Use("team_task", action="approve" if turn.status == "review" else "complete", note="Done")
            ]
        return [Use("team_plan", tasks=plan)] if "Go" in turn.new else [Say("All twenty are done.")]

    team.follows(script)
    office.ask(room, "Go")

    assert [task["status"] for task in team.tasks(room)] == ["done"] * 20
    assert office.said(room)[-1] == ("ceo", "All twenty are done.")
    assert len(team.turns) == 1 + 20 + 20 + 1
    worked = [int(re.search(r"\d+", turn.title)[0]) for turn in team.turns if turn.status == "in_progress"]
    assert all(worked.index(n - 5) < worked.index(n) for n in range(5, 20))
    assert max(len(turn.tools) for turn in team.turns) <= 27
    assert len({turn.prefix for turn in team.turns if turn.agent == "ceo"}) == 1
