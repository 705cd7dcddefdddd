import re
from datetime import UTC, datetime, timedelta
from itertools import product

import pytest

from tests.support.rosters import STARTER
from tests.support.tasks import new_task
from wuphf_broker.mcp.tools import CLIENT_TOOLS, TOOLS
from wuphf_domain.connections import Connection
from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.office.config import Config
from wuphf_domain.office.handbook import Handbook
from wuphf_domain.office.prompts import prefix
from wuphf_domain.office.toolbox import Post, tools_for
from wuphf_domain.other_memories.checking import is_check_due
from wuphf_domain.other_memories.clients import INSTRUCTIONS_WITH, is_offered
from wuphf_domain.other_memories.migrating import Migration
from wuphf_domain.other_memories.notes import NOTE_BYTES, note_of
from wuphf_domain.wiki.writes import version_of

MEMORIES = ("markdown", "nex", "gbrain", "none")
OLD, NEW, EDIT = b"old", b"new", b"a person's"


def tools_named(text):
    return set(re.findall(r"\w+", text)) & TOOLS.keys()


@pytest.mark.parametrize(("memory", "no_nex"), list(product(MEMORIES, (False, True))))
def test_a_turn_has_its_memorys_tools_and_is_told_of_no_others(memory, no_nex):
    config = Config(memory_backend=memory, no_nex=no_nex)
    tasks = (None, new_task(assignee="gtm"), new_task(assignee="gtm", repo="shop"))
    for is_lead, channel, task in product((True, False), ("general", "dm-gtm"), tasks):
        post = Post(STARTER.members["gtm"], is_lead, STARTER.channel(channel), task)
        tools = tools_for(post, config)

        assert len(tools) <= (4 if post.is_dm else 27)
        assert any("wiki" in tool for tool in tools) == (memory == "markdown")
        assert ("team_memory_query" in tools) == (memory == "gbrain" or (memory == "nex" and not no_nex))
        assert ("notebook_search" in tools) == (config.memory == "none" and not post.is_dm)
        assert tools_named(prefix(post, tools, STARTER, Handbook(), config)) <= set(tools)


@pytest.mark.parametrize(("memory", "trust"), list(product(MEMORIES, ("member", "outsider"))))
def test_a_turn_for_someone_else_is_told_only_of_what_it_has(memory, trust):
    config = Config(memory_backend=memory)
    for channel in ("general", "dm-gtm"):
        post = Post(STARTER.members["gtm"], False, STARTER.channel(channel), None, trust)
        tools = tools_for(post, config)
        told = prefix(post, tools, STARTER, Handbook(), config)

        assert tools_named(told) <= set(tools)
        assert post.is_private or not ("memory.md" in told or "team_memory_promote" in tools)
        assert post.is_private or not any(tool.startswith("notebook") for tool in tools)
        assert post.is_dm or trust == "member" or not any(tool.startswith("team_memory") for tool in tools)


@pytest.mark.parametrize("memory", MEMORIES)
def test_a_client_is_told_only_of_its_own_tools(memory):
    tools = {name for name in CLIENT_TOOLS if is_offered(name, memory)}

    assert {"notebook_write"} | tools_named(INSTRUCTIONS_WITH[memory]) <= tools


def test_notes_without_a_key_do_not_replace_each_other():
    keys = {note_of("The rent is due on the first", "", "", unique)[0].key for unique in ("aa", "bb")}

    assert keys == {"the-rent-is-due-on-aa", "the-rent-is-due-on-bb"}


def test_a_secret_is_in_no_part_of_a_note():
    secret = "ghp_" + "a1b2c3d4e5f6" * 3
    note, notice = note_of(f"{secret} opens it", "", secret, "aa")

    assert notice
    assert "a1b2c3" not in note.model_dump_json()


def test_an_empty_or_huge_note_is_refused():
    with pytest.raises(Invalid, match="empty"):
        note_of(" \n", "k", "Title", "aa")
    with pytest.raises(TooLarge):
        note_of("x" * NOTE_BYTES, "k", "", "aa")


def after_one_run(present):
    first = Migration("team/nex", "", {})
    first.note("1", first.step("1", "People/Ana", "then", OLD).row)
    return Migration("team/nex", first.ledger(), {"people/ana.md": version_of(present)} if present else {})


@pytest.mark.parametrize(
    ("present", "wanted", "outcome"),
    [
        (OLD, OLD, "unchanged"),
        (OLD, NEW, "updated"),
        (EDIT, OLD, "unchanged"),
        (EDIT, NEW, "edited"),
        (None, OLD, "unchanged"),
        (None, NEW, "removed"),
        (NEW, NEW, "unchanged"),
    ],
)
def test_a_page_is_replaced_only_as_it_was_left(present, wanted, outcome):
    step = after_one_run(present).step("1", "People/Renamed", "now", wanted)

    assert (step.outcome, step.row.path) == (outcome, "people/ana.md")


def test_namesakes_and_peoples_own_pages_keep_apart():
    migration = Migration("team/nex", "", {"people/Ana.md": version_of(EDIT)})

    paths = [migration.step(own_id, "people/Ana", "", NEW).row.path for own_id in "12"]

    assert paths == ["people/ana-2.md", "people/ana-3.md"]


def test_a_run_that_ended_before_its_ledger_doubles_no_page():
    step = Migration("team/nex", "", {"ana.md": version_of(NEW)}).step("1", "Ana", "", NEW)

    assert (step.outcome, step.row.path) == ("unchanged", "ana.md")


def test_no_name_leaves_the_folder_or_hides():
    assert re.fullmatch(r"\w+/git/x\.md", Migration("f", "", {}).step("1", "../.git/x", "", NEW).row.path)


def test_a_damaged_ledger_stops_the_run():
    with pytest.raises(Invalid, match="damaged"):
        Migration("team/nex", "<<<<<<< HEAD", {})


@pytest.mark.parametrize(
    ("state", "seconds", "has_check_failed", "is_due"),
    [
        ("up", 600, True, False),
        ("retrying", 2, False, False),
        ("retrying", 60, False, True),
        ("retrying", 2, True, True),
        ("refused", 600, False, False),
        ("refused", 2, True, True),
    ],
)
def test_a_check_does_not_hide_why_a_question_has_just_failed(state, seconds, has_check_failed, is_due):
    shown = Connection(name="nex", state=state, since=datetime(2026, 3, 1, tzinfo=UTC))
    now = shown.since + timedelta(seconds=seconds)

    assert is_check_due(shown, now, has_check_failed=has_check_failed) == is_due
