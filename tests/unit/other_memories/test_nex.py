from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.support.nex import EMPTY, HANG_UP, KEY, local_nex
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config
from wuphf_domain.other_memories.notes import Note
from wuphf_memories.backend import ONCE, MemoryFault, Patience
from wuphf_memories.opening import open_memory

NOTE = Note(key="rent", title="Rent", content="It is 900 €.")
WRITE = "POST /v1/context/text"


@pytest.fixture
def nex():
    with local_nex() as running:
        yield running


def opened(nex, patience=ONCE, **settings):
    return open_memory("nex", Config(**{"nex_base_url": nex.url, "api_key": KEY} | settings), patience)


async def fault_of_a_write(nex, **settings):
    with pytest.raises(MemoryFault) as raised:
        async with opened(nex, **settings) as memory:
            await memory.keep("ceo", NOTE, "1")
    return raised.value


async def pages_of(nex, tries=1):
    remarks = []
    async with opened(nex, Patience(tries, remarks.append)) as memory:
        return {each.name: await each.read() async for each in memory.originals(remarks.append)}, remarks


@pytest.mark.parametrize(
    ("met", "state", "words"),
    [
        (429, "retrying", "fewer requests"),
        (500, "retrying", "has failed (500"),
        (HANG_UP, "retrying", "connection"),
        (EMPTY, "retrying", "is empty"),
        (403, "refused", "scope"),
        (404, "refused", "nex_base_url"),
    ],
)
async def test_a_fault_says_whether_it_mends_by_itself(nex, met, state, words):
    nex.faults[WRITE] = [met]

    fault = await fault_of_a_write(nex)

    assert (fault.state, words in fault.message) == (state, True)


@pytest.mark.parametrize("key", [None, "wrong-key", "wrong-kéy", "wrong\nkey"])
async def test_a_bad_key_is_refused_and_not_shown(nex, key):
    fault = await fault_of_a_write(nex, api_key=key)

    assert fault.state == "refused"
    assert "api_key" in fault.message
    assert "wrong" not in fault.message


async def test_no_nex_sends_nothing(nex):
    assert "--no-nex" in (await fault_of_a_write(nex, no_nex=True)).message
    assert nex.asked == []


async def test_a_note_that_nex_cannot_take_is_no_fault_of_the_connection(nex):
    nex.faults[WRITE] = [400]
    async with opened(nex) as memory:
        with pytest.raises(Invalid):
            await memory.keep("ceo", NOTE, "1")


async def test_retry_after_is_read_in_both_forms(nex):
    in_a_while = format_datetime(datetime.now(UTC) + timedelta(seconds=300), usegmt=True)
    pauses = []
    for nex.retry_after in ("120", in_a_while, "soon", "9" * 400):
        nex.faults[WRITE] = [429]
        pauses.append((await fault_of_a_write(nex)).pause(1))

    assert pauses == [120, pytest.approx(300, abs=30), 1, 3600]


async def test_a_key_without_the_scope_of_the_check_passes_it(nex):
    nex.faults["GET /v1/objects"] = [403]
    async with opened(nex) as memory:
        await memory.check()


async def test_an_empty_workspace_has_no_answer_and_no_pages(nex):
    async with opened(nex) as memory:
        assert await memory.recall("anything", 5) == []
    assert await pages_of(nex) == ({}, [])


async def test_every_page_of_records_insights_and_notes_is_read_through_a_fault(nex):
    people = [nex.add_person("Ana", f"No{n}") for n in range(95)]
    # Three in each second, so that a page ends in the middle of one.
    times = (f"2026-03-01T10:{n // 180:02}:{n // 3 % 60:02}Z" for n in range(250))
    nex.insights = [{"id": n, "content": f"Insight {n}.", "created_at": at} for n, at in enumerate(times)]
    nex.notes = [{"id": n, "title": f"Note {n}", "entity_id": people[n % 95]["id"]} for n in range(230)]
    nex.faults["POST /v1/objects/person/records"] = [None, 503]

    pages, remarks = await pages_of(nex, tries=2)

    assert remarks[0] == "Nex has failed (503: Not now). Trying again in 1 s."
    assert [sum(name.startswith(folder) for name in pages) for folder in ("People/", "notes/")] == [95, 230]
    assert pages["insights/2026-03"].count("- 2026-03-01") == 250


async def test_insights_in_the_form_of_the_guide_are_read_and_a_gap_is_named(nex):
    nex.follows_the_guide = True
    days = [*(f"{1 + n % 28:02}" for n in range(120)), *["30"] * 101]
    nex.insights = [
        {"content": f"No {n}", "created_at": f"2026-03-{d}T10:00:00Z"} for n, d in enumerate(days)
    ]

    pages, remarks = await pages_of(nex)

    assert pages["insights/undated"].count("- Ana: No") == 220
    assert ["may be missing" in each for each in remarks] == [True]


async def test_a_record_is_a_page_with_its_insights_and_its_text_stays_text(nex):
    ana = nex.add_person("Ana", "Silva", job_title="<b>CTO</b>", emails=["a@x.pt", "b@x.pt"], phone=None)
    about = [{"id": int(ana["id"]), "name": "Ana"}]
    nex.insights = [
        {"id": "1", "content": "Likes\ntea", "entities": about, "created_at": "2026-03-01T10:00:00Z"}
    ]
    nex.notes = [{"id": "9", "title": "Gone", "archived_at": "2026-03-01T10:00:00Z"}]

    assert (await pages_of(nex))[0] == {
        "People/Ana Silva": "# Ana Silva\n\n- Emails: a@x.pt; b@x.pt\n- Job title: \\<b>CTO\\</b>\n\n"
        "## Insights\n\n- 2026-03-01: Likes tea\n"
    }


@pytest.mark.parametrize("reply", [(200, {"status": "queued"}), (202, None), (204, None)])
async def test_a_note_that_is_accepted_in_other_words_is_not_sent_again(nex, reply):
    nex.faults[WRITE] = [reply]
    async with opened(nex, Patience(2)) as memory:
        await memory.keep("ceo", NOTE, "1")

    assert nex.asked == [WRITE]


async def test_an_insight_with_no_words_stops_no_migration(nex):
    at = "2026-03-01T10:00:00Z"
    nex.insights = [
        {"id": 1, "content": None, "created_at": at},
        {"id": 2, "content": "Tea", "created_at": at},
    ]

    assert (await pages_of(nex))[0] == {"insights/2026-03": "# Insights, 2026-03\n\n- 2026-03-01: Tea\n"}
