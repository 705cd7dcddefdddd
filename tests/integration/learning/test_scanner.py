"""The scanner, against a scripted model."""

from tests.support.hubs import LOGIN
from tests.support.library import listing
from tests.support.named_agents import Agent
from tests.support.office import running_office
from tests.support.scripted_model import Fail, Hold, Say, Use
from tests.support.waiting import wait_for

SCANNER = "skill-scanner"


def how_to(job):
    return f"# How to {job}\n\n1. Prepare to {job}.\n2. Do it.\n3. Tell the team.\n"


def proposing(name, description, content="1. Prepare.\n2. Do it.", same_as=""):
    skill = {"name": name, "description": description, "content": content, "same_as": same_as}
    return lambda _: Say(listing("skills", skill))


def test_a_how_to_page_becomes_a_skill_in_a_second_office(
    team, office, room, github, outside_servers, tmp_path
):
    team.model.answering[SCANNER] = proposing("refund-order", "Refund an order when a customer asks.")
    office.write("team/support/refunds.md", how_to("refund an order"))
    office.settle()
    skill = office.skill("refund-order")
    assert (skill["status"], skill["origin"]) == ("proposed", "scanner")
    assert skill["sources"] == ["team/support/refunds.md"]
    office.ask(room, "@gtm refund this order")
    assert "refund-order" not in team.turns[0].packet

    office.cli("skills", "approve", "refund-order")
    team.follows(
        lambda _: [
            Use("team_skill_run", skill_name="refund-order"),
            Use("playbook_execution_record", slug="refund-order", outcome="success", summary="Refunded."),
        ]
    )
    office.ask(room, "@gtm refund this order")
    assert "\nrefund-order\n" in team.turns[0].packet
    assert "2. Do it." in team.results[0]

    github.commit("acme/skills", {"README.md": "Skills"})
    publish = ("skills", "publish", "refund-order", "--to", "github:acme/skills")
    preview = office.cli(*publish, "--dry-run").stdout
    assert "skills/refund-order/SKILL.md" in preview
    assert github.pulls == []
    for _ in range(2):
        office.cli(*publish)
    (pull,) = github.pulls
    assert pull["head"].startswith(f"{LOGIN}:")
    assert "It worked in 1 of 1 recorded runs." in pull["body"]
    assert pull["body"].strip() in preview
    assert office.skill("refund-order")["published"] == [pull["url"]]

    revision = github.merge(pull)
    with running_office(tmp_path / "second", outside_servers) as second, github.used_by(second):
        second.cli("skills", "install", "refund-order", "--from", "github:acme/skills")
        skill = second.skill("refund-order")
        assert (skill["status"], skill["hub"], skill["revision"]) == (
            "active",
            "github:acme/skills",
            revision,
        )
        assert second.served("refund-order") == office.served("refund-order")

        second.write("team/guides/later.md", how_to("wait"))
        second.settle()
        assert second.post("/skills/scan")["waiting_for"]


def test_a_page_is_asked_about_once_for_each_text(team, office):
    office.write(path := "team/guides/paint.md", how_to("paint a fence"))
    office.write("team/guides/history.md", "# History\n\nThe fence was built long ago.\n")
    office.settle()
    assert len(team.model.asked_by(SCANNER)) == 1

    office.kill(SCANNER)
    office.write(path, how_to("paint a fence").replace("\n", "\r\n"), mode="replace")
    assert "Questions to a model: 0. Nothing is left." in office.cli("skills", "scan").stdout

    office.write(path, how_to("paint a gate"), mode="replace")
    office.settle()
    assert len(team.model.asked_by(SCANNER)) == 2


def test_a_round_keeps_to_its_budget_and_then_rests(team, office):
    office.post("/config", skill_scan_calls=0)
    for number in range(3):
        office.write(f"team/guides/knot{number}.md", how_to(f"tie knot {number}"))
    office.post("/config", skill_scan_calls=2, skill_scan_cooldown_minutes=60)
    try:
        first = office.post("/skills/scan")
        office.settle()
        assert (first["calls"], first["has_more"], len(team.model.asked_by(SCANNER))) == (2, True, 2)
        assert office.post("/skills/scan")["calls"] == 1
    finally:
        office.post("/config", skill_scan_calls=None, skill_scan_cooldown_minutes=0)


def test_duplicates_are_merged_and_a_rejection_is_remembered(team, office):
    team.model.answering[SCANNER] = proposing("brew-coffee", "Brew coffee for the office.")
    for number in (1, 2):
        office.write(f"team/guides/coffee{number}.md", how_to(f"brew coffee in pot {number}"))
        office.settle()
    assert office.skill("brew-coffee")["sources"] == ["team/guides/coffee1.md", "team/guides/coffee2.md"]

    office.cli("skills", "reject", "brew-coffee", "--reason", "Agents drink none")
    team.model.answering[SCANNER] = proposing("coffee-brewing", "Brew the office's coffee.")
    office.write("team/guides/coffee1.md", how_to("brew strong coffee"), mode="replace")
    office.write("team/guides/coffee3.md", how_to("brew coffee in a jug"))
    office.settle()

    assert len(team.model.asked_by(SCANNER)) == 3
    assert [path.name for path in office.wiki.glob("team/skills/*coffee*")] == []


def test_notes_that_agree_become_a_proposal(team, office):
    team.model.answering[SCANNER] = proposing("flush-cdn", "Flush the CDN's cache after a deploy.")
    note = "Flush the CDN cache after each deploy, or the site shows stale assets."
    for name in ("eng", "gtm"):
        Agent(office, name).does(
            "notebook_write", article_path=f"agents/{name}/notebook/cdn.md", content=note
        )
    office.settle()

    assert office.skill("flush-cdn")["sources"] == [
        "agents/eng/notebook/cdn.md",
        "agents/gtm/notebook/cdn.md",
    ]


def test_repeated_failures_become_a_proposal(team, office):
    team.model.answering[SCANNER] = proposing(
        "renew-token", "Renew the registry's token when it has expired."
    )
    office.post("/skills", name="push-image", description="Push an image.", content="1. Push.")
    for day in ("Monday", "Tuesday", "Friday"):
        summary = f"The registry token had expired on {day}."
        office.post("/playbook/execution", slug="push-image", outcome="aborted", summary=summary)
    office.settle()

    skill = office.skill("renew-token")
    assert skill["origin"] == "failures"
    assert skill["sources"] == [f"wiki/skills/push-image/runs.jsonl#L{line}" for line in (1, 2, 3)]


def test_a_proposal_from_an_imported_page_needs_a_person(team, office, tmp_path):
    team.model.answering[SCANNER] = proposing("tune-piano", "Tune a piano.")
    (tmp_path / "piano.md").write_text(how_to("tune a piano"))

    office.cli("import", tmp_path)
    office.settle()

    assert office.skill("tune-piano")["needs_person"]


def test_a_scanner_that_is_killed_in_a_call_proposes_once(team, office):
    answer = proposing("feed-fish", "Feed the fish.")
    team.model.answering[SCANNER] = lambda _: held
    held = Hold(answer(""))
    office.write("team/guides/fish.md", how_to("feed the fish"))
    wait_for(held.reached.is_set, "question")

    office.kill(SCANNER)
    held.released.set()
    office.settle()

    assert [step["op"] for step in office.get("/skills/feed-fish")["history"]] == ["write"]


def test_a_page_whose_question_failed_is_asked_about_again(team, office):
    team.model.answering[SCANNER] = lambda _: Fail(400, "no such model")
    office.post("/config", skill_scan_cooldown_minutes=60)
    try:
        office.write("team/guides/bread.md", how_to("bake bread"))
        assert "no such model" in office.cli("skills", "scan").stdout

        team.model.answering[SCANNER] = proposing("bake-bread", "Bake bread.")
        assert "team/guides/bread.md: proposed bake-bread" in office.cli("skills", "scan").stdout
    finally:
        office.post("/config", skill_scan_cooldown_minutes=0)
