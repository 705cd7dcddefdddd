import json

import pytest

from tests.support import gbrain
from tests.support.mcp_clients import answer, over_http, over_stdio, refusal
from tests.support.nex import EMPTY, HANG_UP, KEY, local_nex
from tests.support.office import unique
from tests.support.scripted_model import Use
from tests.support.waiting import wait_for

WRITE = "POST /v1/context/text"


def connections(office):
    mine = ("nex", "gbrain", "memory-writes")
    return {each["name"]: each for each in office.get("/status")["connections"] if each["name"] in mine}


def shown(office, name, state, words=""):
    def is_so():
        found = connections(office).get(name)
        return found and found["state"] == state and words in found["detail"]

    wait_for(is_so, f"{name}: {state} {words}")


def drop_dead_letters(office):
    office.post(
        "/dead-letters/drop", ids=[each["id"] for each in office.get("/dead-letters")["dead_letters"]]
    )


@pytest.fixture
def nex(team):
    with local_nex() as nex, team.configured(memory_backend="nex", api_key=KEY, nex_base_url=nex.url):
        yield nex


@pytest.fixture
def brain(team, tmp_path):
    brain = gbrain.Brain(tmp_path)
    with team.configured(memory_backend="gbrain", gbrain_command=brain.command):
        yield brain


def test_an_agent_keeps_a_private_note_shares_it_and_a_colleague_finds_it(team, office, room, nex):
    steps = [
        Use("team_memory_write", content="The warehouse is in Setúbal.", key="Our Warehouse"),
        Use("team_memory_query", query="warehouse"),
        Use("team_memory_promote", key="Our Warehouse"),
        Use("team_memory_promote", key="nothing"),
    ]
    team.follows(lambda _: steps)
    office.ask(room, "@eng note where the warehouse is")

    assert "agents/eng/notebook/our-warehouse.md" in team.results[1]
    assert "no private note" in team.results[3]
    assert nex.texts == ["The warehouse is in Setúbal."]

    remembering = Use("team_memory_write", content="Ask about stock.", key="memory.md")
    team.follows(lambda _: [Use("team_memory_query", query="Where is the warehouse?"), remembering])
    office.ask("dm-gtm", "Where is the warehouse?")

    assert team.turns[0].tools == ["team_broadcast", "team_task", "team_memory_query", "team_memory_write"]
    assert "skill" not in json.dumps(team.model.requests[0]["tools"])
    assert json.loads(team.results[0]) == {"from": "Nex", "text": "The warehouse is in Setúbal."}
    assert "Ask about stock." in (office.wiki / "agents/gtm/notebook/memory.md").read_text()


def test_notes_wait_in_order_through_a_wrong_key_a_crash_and_faults(team, office, room, nex):
    office.post("/config", api_key="wrong")
    shown(office, "nex", "refused", "refuses the key")
    assert "refuses the key" in team.command(room, "/ask anything")

    team.command(room, "/remember first")
    assert "will be sent" in team.command(room, "/remember second")
    shown(office, "memory-writes", "refused", "Nex: 2.")
    office.kill("broker")
    office.settle()
    nex.faults[WRITE] = [429, None, HANG_UP, EMPTY]
    office.post("/config", api_key=KEY)

    shown(office, "memory-writes", "retrying")
    wait_for(lambda: len(nex.texts) > 1 and list(connections(office)) == ["nex"], "sending of the notes")
    assert [text.split()[-1] for text in nex.texts] == ["first", "second"]
    shown(office, "nex", "up")


def test_no_nex_sends_nothing_and_keeps_what_waited(team, office, room, nex):
    nex.faults[WRITE], nex.retry_after = [429], "600"
    team.command(room, "/remember patience")
    with team.configured(no_nex=True):
        wait_for(lambda: not connections(office), "health page without Nex")
        office.ask("dm-ceo", "Hello")
        [letter] = office.get("/dead-letters")["dead_letters"]

    assert (nex.texts, team.turns[0].tools[2:]) == ([], ["notebook_write", "notebook_read"])

    office.post("/dead-letters/retry", ids=[letter["id"]])
    wait_for(lambda: nex.texts, "note in Nex")


def test_a_missing_gbrain_loses_no_note_and_a_refused_one_holds_up_no_other(team, office, room, brain):
    office.post("/config", gbrain_command="/nowhere/gbrain")
    shown(office, "gbrain", "refused", "cannot be run")
    team.command(room, "/remember what it will not take")
    team.command(room, "/remember the *harbour* office opens in May")
    brain.fail("put_page", gbrain.FAILED)
    office.post("/config", gbrain_command=brain.command)

    wait_for(lambda: brain.pages, "page in GBrain")
    for command in ("/ask harbour", "/search harbour"):
        assert r"the \*harbour\* office opens" in team.command(room, command)
    assert team.command(room, "/ask submarine").endswith("GBrain has nothing on that.")
    assert (len(brain.pages), office.get("/status")["dead_letters"]) == (1, 1)
    drop_dead_letters(office)


async def test_an_outside_client_gets_the_memory_in_force(office, brain):
    token = office.post("/clients", name=(name := unique("client")))["token"]
    async with over_http(office, token) as client, over_stdio(office.home, office.environment) as relayed:
        tools = [tool.name for tool in (await client.list_tools()).tools]
        assert [tool.name for tool in (await relayed.list_tools()).tools] == tools
        assert {name.rpartition("_")[0] for name in tools} == {"notebook", "team_memory"}
        assert "GBrain" in client.instructions
        assert relayed.instructions == client.instructions
        assert "no tool" in await refusal(client, "team_wiki_list")
        await answer(client, "team_memory_write", content="Tabs.", key="style", visibility="shared")

    wait_for(lambda: list(brain.pages) == [f"wuphf/{name}/style"], "page in GBrain")


def test_a_migration_can_be_repeated_and_keeps_what_people_did(office, brain):
    def migrate(*flags):
        return office.cli("memory", "migrate", "--from", "gbrain", *flags).stdout

    names, folder = ("ana", "bo", "cy", "di"), office.wiki / "team/gbrain/people"
    brain.put({f"people/{name}": f"# {name}\n" for name in names})
    head = office.git("rev-parse", "HEAD")

    assert "new     team/gbrain/people/ana.md" in (listed := migrate("--dry-run"))
    assert "Guests" in listed
    assert office.git("rev-parse", "HEAD") == head
    assert "1 new." in migrate("--limit", "1")
    assert "1 unchanged, 3 new." in migrate()

    office.write("team/gbrain/people/ana.md", "Mine\n", "replace")
    (folder / "bo.md").unlink()
    wait_for(
        lambda: "bo.md" not in office.git("ls-tree", "-r", "HEAD", "team/gbrain"), "commit of the removal"
    )
    brain.put({f"people/{name}": "Changed\n" for name in names[:3]})

    assert "1 left as edited, 1 left as removed, 1 updated, 1 unchanged." in migrate()
    pages = {file.stem: file.read_text() for file in folder.iterdir()}
    assert pages == {"ana": "Mine\n", "cy": "Changed\n", "di": "# di\n"}


def test_a_migration_from_nex_keeps_what_it_read_before_a_refusal(office, nex):
    for _ in range(2):
        nex.add_person("Zé", "Quintela", job_title="Cooper")
    nex.faults["GET /v1/notes"] = [403]

    cut_short = office.cli("memory", "migrate", "--from", "nex", check=False)
    head = office.git("rev-parse", "HEAD")

    assert (cut_short.returncode, "/v1/notes" in cut_short.stderr) == (1, True)
    assert "2 unchanged." in office.cli("memory", "migrate", "--from", "nex").stdout
    assert office.git("rev-parse", "HEAD") == head
    office.settle()
    paths = {hit["path"] for hit in office.search("Quintela Cooper", under="team/nex/")}
    assert paths == {"team/nex/people/zé-quintela.md", "team/nex/people/zé-quintela-2.md"}
