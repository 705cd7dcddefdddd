import asyncio
import shlex
import sys

import psutil
import pytest

from tests.support import gbrain
from wuphf_domain.errors import Invalid
from wuphf_domain.ids import derive_id
from wuphf_domain.other_memories.notes import NOTE_BYTES, note_of
from wuphf_memories import gbrain_program
from wuphf_memories.backend import MemoryFault, Patience
from wuphf_memories.gbrain import GBrain

REQUEST = derive_id("request")


@pytest.fixture
def brain(tmp_path):
    return gbrain.Brain(tmp_path)


async def keep(command, content="Rent is 900.", key="rent", title="", tries=1):
    await GBrain(command, Patience(tries)).keep(
        "the owner", note_of(content, key, title, REQUEST)[0], REQUEST
    )


@pytest.mark.parametrize(
    ("met", "state", "words"),
    [
        (gbrain.PENDING, "retrying", "queued"),
        (gbrain.LOCKED, "retrying", "Another process"),
        (gbrain.KILLED, "retrying", "status -9"),
        (gbrain.SILENT, "retrying", "is empty"),
        (gbrain.NO_BRAIN, "refused", "Run gbrain init"),
        ((0, ["what"]), "refused", "not in the form"),
    ],
)
async def test_a_fault_says_whether_it_mends_by_itself(brain, met, state, words):
    brain.fail("put_page", met)

    with pytest.raises(MemoryFault, match=words) as raised:
        await keep(brain.command)

    assert raised.value.state == state


@pytest.mark.parametrize("command", ["/nowhere/gbrain", "'unclosed", " "])
async def test_a_program_that_cannot_be_run_names_its_setting(command):
    with pytest.raises(MemoryFault, match="gbrain_command") as raised:
        await keep(command)

    assert raised.value.state == "refused"


async def test_a_pending_write_is_repeated_under_its_id_and_a_failed_one_is_not(brain):
    brain.fail("put_page", gbrain.PENDING, gbrain.FAILED)

    with pytest.raises(Invalid, match="not saved"):
        await keep(brain.command, tries=5)

    first, second = (given for _, given, _ in brain.load("calls", []))
    assert first == second


async def test_a_program_that_hangs_is_ended(monkeypatch):
    monkeypatch.setattr(gbrain_program, "CALL_SECONDS", 0.3)
    before = set(psutil.Process().children())

    with pytest.raises(MemoryFault, match="no answer"):
        await keep(shlex.join([sys.executable, "-c", "import signal; signal.pause()"]))

    async with asyncio.timeout(10):
        while set(psutil.Process().children()) - before:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def test_text_stays_text_and_the_offices_variables_stay_here(brain, monkeypatch):
    monkeypatch.setenv("WUPHF_API_KEY", "of Nex")
    content = "---\nvisibility: private\n---\n$(echo x) 'é' 日本"

    await keep(brain.command, "The first.", "../Our Rent")
    await keep(brain.command, content, "../Our Rent", "a: b\nslug: c")

    assert brain.pages == {
        "wuphf/the-owner/our-rent": f'---\ntype: note\ntitle: "a: b slug: c"\n---\n\n{content}\n'
    }
    assert "WUPHF_API_KEY" not in brain.load("calls", [])[0][2]


async def test_the_longest_note_fits_an_argument(brain):
    await keep(brain.command, "\x01" * (NOTE_BYTES // 6 - 1), title="語" * 500)

    assert len(brain.pages) == 1


async def test_every_page_is_listed_and_a_private_one_is_not_read(brain):
    brain.put(
        {f"people/p{n:03}": "Text" for n in range(230)} | {"diary": "---\nvisibility: private\n---\nHm"}
    )
    remarks = []

    found = [each async for each in GBrain(brain.command).originals(remarks.append)]

    assert (len(found), await found[0].read(), await found[-1].read()) == (231, "", "Text")
    assert remarks == ["diary is private in GBrain, and was not copied."]


async def test_a_reply_that_holds_no_page_is_not_taken_for_a_blank_one(brain):
    brain.put({"rent": "It is 900."})
    brain.fail("get_page", (0, {}))
    [original] = [each async for each in GBrain(brain.command).originals(print)]

    with pytest.raises(MemoryFault, match="not in the form"):
        await original.read()
