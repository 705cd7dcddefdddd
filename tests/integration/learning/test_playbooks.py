"""From a playbook to its runs, its lessons and the turn that is told of them."""

import json

from tests.support.library import listing
from tests.support.repositories import commit_by_hand, put_files
from tests.support.scripted_model import Say, Use
from tests.support.waiting import wait_for

RELEASE = "# Ship a release\r\n\r\nHow a release goes out.\r\n\r\n1. Tag it.\r\n2. Run the migrations.\r\n"
LESSON = "Stop the workers before the migrations, or they time out on a lock."


def record(office, name, outcome, summary):
    return office.post("/playbook/execution", slug=name, outcome=outcome, summary=summary)["execution_id"]


def test_a_failed_run_becomes_a_lesson_that_a_later_turn_receives(team, office, room):
    path = "team/playbooks/ship-a-release.md"
    office.write(path, RELEASE)
    reports = [
        ("success", "It went out."),
        ("aborted", "The migrations timed out on a lock that the workers held."),
        ("success", "It went out again."),
    ]
    team.model.answering["lessons"] = lambda _: Say(
        listing(
            "lessons",
            {"runs": [2], "text": LESSON},
            {"runs": [], "text": "Always release on Fridays."},
            {"runs": [9], "text": "Skip the tag."},
        )
    )
    for outcome, summary in reports:
        assert team.model.asked_by("lessons") == []
        steps = [
            Use("team_skill_run", skill_name="ship-a-release"),
            Use("playbook_execution_record", slug="ship-a-release", outcome=outcome, summary=summary),
        ]
        team.follows(lambda _, steps=steps: steps)
        office.ask(room, "@eng please ship the release")
        assert "2. Run the migrations." in team.results[0]

    log = (office.wiki / (log_path := "team/playbooks/ship-a-release.executions.jsonl")).read_text()
    runs = [json.loads(line) for line in log.splitlines()]
    assert [(run["outcome"], run["summary"]) for run in runs] == reports
    skill = office.skill("ship-a-release")
    assert skill["lessons"] == [{"text": LESSON, "runs": [runs[1]["id"]]}]
    assert (skill["uses"], skill["success_rate"], skill["has_unapproved_edit"]) == (3, 0.67, False)
    page = (office.wiki / path).read_bytes().decode()
    assert page.startswith(RELEASE)
    assert f"- {LESSON} ([aborted {runs[1]['id']}](../../{log_path}#L2))\r\n" in page
    assert len(team.model.asked_by("lessons")) == 1

    team.follows(lambda _: [Use("team_skill_run", skill_name="ship-a-release")])
    office.ask(room, "@gtm can you ship a release today?")
    assert json.dumps({"from": "runs of ship-a-release", "text": LESSON}) in team.turns[0].packet
    assert f"{json.dumps(LESSON)} (runs {runs[1]['id']})" in team.results[0]
    assert (
        "offered: skill ship-a-release, lessons of ship-a-release"
        in office.cli("log", "--agent", "gtm").stdout
    )
    assert office.git("status", "--porcelain") == ""
    office.cli("wiki", "check")


def test_a_playbook_is_compiled_on_every_change_however_it_is_made(office):
    compiled = office.wiki / "team/playbooks/.compiled/close-the-books/SKILL.md"
    put_files(office.wiki, {"team/playbooks/Close the Books.md": "\ufeff# Close the books\n\nEach month.\n"})
    assert "source_path: team/playbooks/Close the Books.md" in wait_for(compiled.read_text, "compiled file")
    assert office.skill("close-the-books")["status"] == "active"

    office.settle()
    commit_by_hand(office.wiki, {"team/playbooks/Close the Books.md": "# Close the books\n\nEach week.\n"})
    wait_for(lambda: "Each week." in compiled.read_text(), "new description")
    assert "Each week." in office.served("close-the-books")

    (office.wiki / "team/playbooks/Close the Books.md").unlink()
    wait_for(lambda: not compiled.exists(), "removal")
    assert office.api.get("/skills/close-the-books").status_code == 404


def test_lessons_come_on_demand_and_go_with_their_run(team, office):
    office.write(
        path := "team/playbooks/renew-certificates.md", text := "# Renew certificates\n\n1. Renew.\n"
    )
    refused = office.cli("skills", "learn", "renew-certificates", check=False)
    assert "no runs to learn from" in refused.stderr
    office.cli("skills", "record", "renew-certificates", "Partial", "The DNS record was missing.")
    answer = listing("lessons", {"runs": [1], "text": "Add the DNS record first."})
    team.model.answering["lessons"] = lambda _: Say(answer)

    office.cli("skills", "learn", "renew-certificates")
    office.settle()
    assert "Add the DNS record first." in office.cli("skills", "show", "renew-certificates").stdout

    commit_by_hand(office.wiki, {"team/playbooks/renew-certificates.executions.jsonl": ""})
    wait_for(lambda: (office.wiki / path).read_text() == text, "page without its lesson")


def test_a_repeated_request_records_one_run(office):
    office.write("team/playbooks/water-plants.md", "# Water the plants\n")
    run = {"slug": "water-plants", "outcome": "success", "summary": "Done."}

    answers = [office.post("/playbook/execution", key="watering", **run) for _ in range(2)]

    logged = office.get("/playbook/executions", slug="water-plants")["executions"]
    assert [each["id"] for each in logged] == [answers[0]["execution_id"]] == [answers[1]["execution_id"]]


def test_a_dm_loads_a_skill_and_reports_its_outcome_with_its_four_tools(team, office):
    office.post("/skills", name="book-travel", description="Book flights and hotels.", content="1. Use rail.")
    team.follows(
        lambda _: [
            Use("team_wiki_search", skill="book-travel"),
            Use("team_broadcast", content="No train goes there.", outcome="aborted"),
        ]
    )

    office.ask("dm-gtm", "Book my travel to Oslo")

    assert len(team.turns[0].tools) == 4
    assert "\nbook-travel\n" in team.turns[0].packet
    assert "Use rail" not in team.turns[0].packet
    assert "1. Use rail." in team.results[0]
    skill = office.skill("book-travel")
    assert (skill["uses"], skill["outcomes"]) == (1, {"aborted": 1})


def test_a_failing_skill_is_flagged_to_the_owner_and_to_the_turn(team, office, room):
    office.post("/skills", name="rotate-logs", description="Rotate the logs.", content="1. Rotate.")
    for summary in ("No space.", "Wrong host.", "Denied.", "Crashed."):
        record(office, "rotate-logs", "aborted", summary)

    office.ask(room, "@eng rotate the logs")

    assert len(team.notices("general", "`rotate-logs` have failed")) == 1
    assert "rotate-logs (it often fails)" in team.turns[0].packet
    assert "0 of 4 runs worked, FAILING" in office.cli("skills", "list").stdout
