"""Retracting and purging, looked at through the API and through the bytes of the home."""

import shlex
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest

from tests.support.memory import answer, proposal
from tests.support.named_agents import Agent, on_bus
from tests.support.office import running_office, unique
from tests.support.scripted_model import Say, Use, scripted_model
from tests.support.team import Team
from tests.support.waiting import wait_for
from wuphf_bus.envelope import Origin, seal
from wuphf_domain.wiki.writes import write_page


@contextmanager
def team_at(home, outside):
    """With a NATS of its own, whose files are in the home."""
    with scripted_model() as model:
        settings = {"WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1", "WUPHF_OLLAMA_MODEL": "scripted"}
        flags = ("--provider", "ollama")
        with running_office(home, outside, *flags, environment=settings, private_nats=True) as office:
            team = Team(office, model)
            team.follows(lambda _: [])
            yield team


@pytest.fixture(scope="module")
def team(outside_servers, tmp_path_factory):
    with team_at(tmp_path_factory.mktemp("forgetting") / "home", outside_servers) as running:
        yield running


@pytest.fixture
def office(team):
    team.follows(lambda _: [])
    return team.office


def on_disk(office, marker):
    """The files of the home that hold it, in their names or bytes; and git's objects, which are packed."""
    wanted = marker.lower().encode()
    objects = subprocess.run(
        ["git", "cat-file", "--batch-all-objects", "--batch"],
        cwd=office.wiki,
        capture_output=True,
        check=True,
    )
    found = {"git objects"} if wanted in objects.stdout.lower() else set()
    for file in office.home.rglob("*"):
        try:
            if wanted in (file.name.encode() + (file.read_bytes() if file.is_file() else b"")).lower():
                found.add(str(file.relative_to(office.home)))
        except FileNotFoundError:
            continue
    return found


def in_postgres(office, marker):
    url = (office.home / "run/settings/wuphf_postgres_url").read_text()
    with psycopg.connect(office.environment.get("WUPHF_POSTGRES_URL", url)) as rows:
        tables = rows.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'wuphf'").fetchall()
        holds = "SELECT FROM wuphf.{} t WHERE t::text ILIKE %s"
        found = {name for (name,) in tables if rows.execute(holds.format(name), [f"%{marker}%"]).fetchall()}
        for (name,) in rows.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'wuphf_vectors'"):
            unused = (
                f"SELECT FROM wuphf_vectors.{name} WHERE digest NOT IN (SELECT digest FROM wuphf.passages)"
            )
            found |= {"unused vectors"} if rows.execute(unused).fetchall() else set()
    return found


def told(office, marker, *routes):
    """The routes whose answers hold it."""
    answers = {route: office.api.get(route) for route in (f"/search?q={marker}&k=50", *routes)}
    assert all(each.is_success for each in answers.values()), answers
    bodies = {route: each.json()["hits"] if "q=" in route else each.text for route, each in answers.items()}
    bodies["tail"] = office.events()
    return {route for route, body in bodies.items() if marker.lower() in str(body).lower()}


def publish(office, subject, body):
    async def send(bus):
        await bus.jetstream.publish(subject, await bus.bodies.pack(body))

    on_bus(office, send)


def record(office, name, fact):
    return office.post("/entity/fact", entity_kind="people", entity_slug=name, fact=fact)["fact_id"]


def facts(office, name, **more):
    return [each["text"] for each in office.get("/entity/facts", kind="people", slug=name, **more)["facts"]]


def brief(office, name):
    office.post("/entity/brief/synthesize", entity_kind="people", entity_slug=name)
    office.settle()
    return read(office, f"team/people/{name.lower()}.md")


def read(office, path):
    return office.api.get("/wiki/read", params={"path": path}).text


def source_with_fact(team, name, sentence, value):
    """Its path, once a fact has been drawn from it."""
    found = answer(proposal(sentence, name, "uses", value))
    team.model.answering["extractor"] = lambda data: Say(found if sentence in data else answer())
    path = team.office.post("/artifacts", source="notes", text=f"# Sync\n\n{sentence}\nLunch was late.\n")[
        "path"
    ]
    team.office.settle()
    assert sentence in facts(team.office, name)
    return path


def write_ids(office):
    return office.git("log", "--format=%(trailers:key=Write-Id,valueonly,separator=%x2C)").split("\n")


def test_a_purged_marker_is_found_nowhere_after_a_rebuild_and_a_restart(outside_servers, tmp_path):
    marker, home = unique("Zebra"), tmp_path / "home"
    with team_at(home, outside_servers) as team:
        office = team.office
        team.follows(
            lambda turn: (
                [Use("team_wiki_search", pattern=marker), Say(f"I know {marker}.")]
                if turn.agent == "ceo" and not turn.task
                else []
            )
        )
        first = office.say("dm-ceo", f"The code is {marker}, keep it safe")
        office.post("/channels", slug="vault", description=f"Where {marker} is kept")
        task = team.open(f"Rotate {marker}", channel="vault", details=f"It is {marker.upper()}")
        artifact = source_with_fact(team, "Ana", f"Ana uses the {marker} vault.", marker)
        record(office, "Ana", "Ana likes green tea.")
        record(office, "Ana", f"Ana was told {marker}.")
        assert marker in brief(office, "Ana")
        office.write("team/old.md", f"# Old\n\nOnce {marker}.\n", commit_message=f"Note {marker}")
        office.write("team/old.md", "# Old\n\nNothing now.\n", "replace")
        office.write(f"team/{marker}/plan.md", "# Plan\n")
        office.write("team/large.md", f"# Large\n\n{marker}\n\n```\n{'x' * 600_000}\n```\n")
        office.git("tag", "-am", f"With {marker}", "v1")
        refused = write_page("you", "team/a.md", marker * 50_000, "create", "", None)
        publish(office, "jobs.lint.run", seal(refused, Origin("you"), "test"))
        publish(office, "office.chat.general", f"junk {marker}".encode())
        with (home / "logs/broker.log").open("a") as log:
            log.write(f"é failed on {marker} today\n")
        # No one claims it, and until then it goes on waking the lead.
        wait_for(lambda: team.task(task)["status"] == "blocked", "blocked task")
        office.settle()
        (turn, *_) = (each for each in office.get("/turns")["turns"] if each["wake"]["channel"] == "dm-ceo")
        routes = ["/messages?channel=dm-ceo", "/messages?channel=vault", "/channels", "/tasks", "/turns"]
        routes += [f"/tasks/{task}", "/entity/facts?kind=people&slug=ana&history=true", "/wiki/audit"]
        routes += [f"/wiki/read?path={path}" for path in (artifact, "team/people/ana.md")]
        assert told(office, marker, *routes) >= {*routes, "tail"}
        writes, usage = write_ids(office), office.get("/usage")["agents"]
        messages = office.get("/messages", channel="dm-ceo")["messages"]
        notices = len(team.notices("vault"))

        unasked = office.cli("forget", marker, "--purge", check=False)
        assert "add --yes" in unasked.stderr
        for place in (f"message {first} ", f"task {task}", "file team/old.md", "fact ", "commit ", "prompt "):
            assert place in unasked.stdout
        for place in ("dead letter ", "large body ", "live output ", "log broker.log", "tool call "):
            assert place in unasked.stdout
        assert "git objects" in on_disk(office, marker)

        assert "Out of reach:" in office.cli("forget", marker.lower(), "--purge", "--yes").stdout

        office.settle()
        assert (told(office, marker, *routes), in_postgres(office, marker)) == (set(), set())
        assert on_disk(office, marker) == set()
        assert office.api.get(f"/turns/{turn['id']}/prompt").status_code == 404
        assert write_ids(office)[-len(writes) :] == writes
        assert (
            office.git(
                "merge-base", "--is-ancestor", (office.wiki / ".git/wuphf/purged").read_text().strip(), "HEAD"
            )
            == ""
        )
        assert office.git("status", "--porcelain") == office.git("fsck", "--no-dangling") == ""
        assert office.git("tag", "-n").split() == ["v1", "With", "PURGED"]
        assert "é failed on ############### today" in (home / "logs/broker.log").read_text()
        assert "nothing of it" in office.cli("forget", marker, "--purge", "--yes").stdout
        office.cli("rebuild")
        office.kill("nats")
        office.settle()

    with team_at(home, outside_servers) as team:
        office = team.office
        assert (told(office, marker, *routes), in_postgres(office, marker)) == (set(), set())
        assert on_disk(office, marker) == set()
        # All else is as it was, and no one was woken or told again.
        assert office.get("/messages", channel="dm-ceo")["messages"] == [
            each | {"content": each["content"].replace(marker, "PURGED")} for each in messages
        ]
        assert office.get("/usage")["agents"] == usage
        assert (facts(office, "Ana", history=True), team.turns) == (["Ana likes green tea."], [])
        assert "Ana likes green tea." in brief(office, "Ana")
        assert read(office, artifact) == "# Sync\n\nAna uses the PURGED vault.\nLunch was late.\n"
        assert len(team.notices("vault")) == notices
        office.post("/messages", channel="vault", content="Still on?", reply_to=team.task(task)["thread_id"])
        assert team.move(task, "cancel")["title"] == "Rotate PURGED"
        office.cli("wiki", "check")


def test_a_retraction_silences_the_wiki_and_a_revert_undoes_it(team, office):
    marker = unique("Heron")
    sentence = f"Bo uses the {marker} desk."
    source_with_fact(team, "Bo", sentence, marker)
    record(office, "Bo", "Bo likes rowing.")
    assert marker in brief(office, "Bo")
    fact = office.get("/entity/facts", kind="people", slug="Bo")["facts"][0]

    said = office.cli("forget", "--fact", fact["id"]).stdout
    office.settle()

    assert (facts(office, "Bo"), marker in str(office.search(marker))) == (["Bo likes rowing."], False)
    assert marker not in read(office, "team/people/bo.md")
    office.cli("wiki", "check")
    assert "tell nothing" in office.cli("forget", "--fact", fact["id"]).stdout

    undo = said.partition("To undo it: ")[2].splitlines()[0]
    subprocess.run([*shlex.split(undo), "-X", "theirs"], env=office.environment, check=True)
    office.settle()
    assert sentence in facts(office, "Bo")


def test_a_purged_source_takes_its_facts_and_the_quotes_of_it_along(team, office):
    marker = unique("Otter")
    path = source_with_fact(
        team, "Cy", sentence := f"Cy uses the {marker} ledger for all the payroll.", marker
    )
    record(office, "Cy", "Cy likes chess.")
    brief(office, "Cy")
    room = office.new_channel()
    office.ask(room, f"The notes say: {sentence} Odd.")

    office.cli("forget", "--path", path, "--purge", "--yes")
    office.settle()

    assert on_disk(office, marker) == on_disk(office, path) == set()
    assert facts(office, "Cy", history=True) == ["Cy likes chess."]
    assert office.said(room)[0] == ("you", "The notes say: PURGED. Odd.")
    office.cli("wiki", "check")


def test_a_purged_message_keeps_its_id_and_thread_through_a_second_purge(office):
    one, other, room = unique("pin"), unique("key"), office.new_channel()
    first = office.say(room, f"{one} and {other}")
    office.post("/messages", channel=room, content="Seen", reply_to=first)
    office.settle()
    replies = office.get("/messages", channel=room)["messages"][0]["reply_count"]

    office.post("/forget/purge", text=one)
    assert office.said(room)[0] == ("you", f"PURGED and {other}")
    assert office.post("/forget/purge", message_id=first)["remaining"] == []

    assert on_disk(office, one) == on_disk(office, other) == set()
    (message, *_) = office.get("/messages", channel=room)["messages"]
    assert (message["id"], message["content"], message["reply_count"]) == (first, "PURGED", replies)


def test_an_approved_skill_and_an_open_review_outlast_a_purge_of_their_words(office):
    marker = unique("Finch")
    skill = f"---\nname: ship\ndescription: How to ship\n---\n\nAsk {marker} first.\n"
    office.write("team/skills/ship/SKILL.md", skill)
    author, entry = Agent(office, "eng"), "agents/eng/notebook/tip.md"
    author.does("notebook_write", article_path="tip.md", content=f"# Tip\n\nAsk {marker}.\n")
    author.does("notebook_promote", source_path=entry, target_wiki_path="team/tip.md", rationale="Good")
    office.settle()
    (review,) = office.get("/review/list")["reviews"]
    rows = read(office, "wiki/skills/ship/log.jsonl").count("\n")

    office.post("/forget/purge", text=marker)
    office.post(f"/review/{review['id']}/approve", rationale="")
    office.settle()

    assert "Ask PURGED first." in office.served("ship")
    assert read(office, "wiki/skills/ship/log.jsonl").count("\n") == rows
    assert "Ask PURGED." in read(office, "team/tip.md")
    assert on_disk(office, marker) == set()


def test_a_crash_in_a_purge_loses_nothing_that_was_acknowledged_meanwhile(office):
    marker, room, is_over = unique("Lynx"), office.new_channel(), threading.Event()
    office.write(f"team/{room}/secret.md", f"# Secret\n\n{marker}\n")
    office.say(room, marker)
    office.settle()
    head = office.git("rev-parse", "HEAD")

    def keep_busy():
        number = 0
        while number < 150 and not (number and is_over.is_set()):
            page = {"path": f"team/{room}/{number}.md", "content": "# Busy\n", "mode": "create"}
            for route, body in (
                ("/wiki/write", page),
                ("/messages", {"channel": room, "content": f"n{number}"}),
            ):
                once = {"Idempotency-Key": f"{room}{number}"}
                wait_for(lambda: office.api.post(route, json=body, headers=once).is_success, "answer")  # noqa: B023
            number += 1
        return number

    def is_rewritten():
        return head not in office.git("rev-list", "HEAD")

    with ThreadPoolExecutor() as threads:
        busy = threads.submit(keep_busy)
        purge = threads.submit(office.cli, "forget", marker, "--purge", "--yes")
        try:
            wait_for(lambda: purge.done() or is_rewritten(), "new history")
            office.kill("wiki-writer")
            purge.result()
        finally:
            is_over.set()
    office.settle()

    numbers = range(busy.result())
    assert [text for sender, text in office.said(room) if sender == "you"] == [
        "PURGED",
        *(f"n{number}" for number in numbers),
    ]
    assert {file.stem for file in (office.wiki / "team" / room).iterdir()} == {"secret", *map(str, numbers)}
    assert office.git("status", "--porcelain") == ""
    assert (on_disk(office, marker), told(office, marker)) == (set(), set())


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ({"text": "Ana"}, "too short"),
        ({"text": "created_at"}, "own records"),
        ({"text": "Write-Id"}, "own records"),
        ({"text": "team/people"}, "own records"),
        ({"text": "a secret", "fact_id": "abc"}, "exactly one"),
        ({"path": "../token"}, "leaves the wiki"),
        ({"message_id": 10**9}, "no message"),
    ],
)
def test_a_bad_target_is_refused_with_its_cause(office, target, cause):
    refusal = office.api.post("/forget/purge", json=target)

    assert refusal.is_client_error
    assert cause in refusal.json()["message"]


@pytest.mark.parametrize("route", ["/forget", "/forget/preview"])
def test_a_mistyped_name_does_not_pass_for_forgotten(office, route):
    office.write(f"team/{(folder := unique('plans'))}/launch.md", "# Launch\n")

    for target, cause in [
        ({"path": f"team/{folder}"}, "is a folder"),
        ({"path": f"team/{folder}/launch"}, "no file"),
        ({"fact_id": "deadbeef"}, "no fact"),
    ]:
        assert cause in office.api.post(route, json=target).json()["message"]
