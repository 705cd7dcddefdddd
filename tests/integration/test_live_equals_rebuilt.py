"""Whatever has happened, and in whatever steps it was projected, a rebuild gives the same."""

import os
from random import Random

import psycopg
import pytest

from tests.support.office import running_office
from tests.support.projections import changed_by_rebuild, contents
from tests.support.random_work import RandomWork
from tests.support.repositories import put_files
from tests.support.waiting import wait_for

SEEDS = os.environ.get("WUPHF_TEST_SEEDS", "1").split()
ROUNDS = 6


@pytest.fixture(scope="module")
def office(outside_servers, tmp_path_factory):
    home = tmp_path_factory.mktemp("rebuilt") / "home"
    with running_office(home, outside_servers) as running:
        yield running


@pytest.mark.parametrize("seed", SEEDS)
def test_the_live_projections_equal_rebuilt_ones(office, seed):
    work = RandomWork(office, random := Random(seed))
    steps = (work.kinds() + ["do_record"] * 2 + ["do_write", "do_say"]) * ROUNDS
    random.shuffle(steps)

    for kind in steps:
        getattr(work, kind)()
        # Else the projector would take many changes in one step, as a rebuild does.
        if random.random() < 0.15:
            office.settle()

    assert changed_by_rebuild(office) == ([], [])
    filled = {table for table, _ in contents(office)}
    assert filled >= {"messages", "threads", "tasks", "turns", "documents", "facts", "passages", "opensearch"}


def test_an_entity_s_logs_may_be_more_files_apart_than_the_projector_takes_at_once(office):
    for fact in ("Cy plays chess.", "Cy owns a boat."):
        office.post("/entity/fact", entity_kind="people", entity_slug="Cy", fact=fact)
    first, second = (office.wiki / "wiki/facts/person/cy.jsonl").read_text().splitlines(keepends=True)
    logs = {"team/entities/people-cy.facts.jsonl": first, "wiki/facts/person/cy.jsonl": second}
    put_files(office.wiki, logs)
    wait_for(lambda: office.git("ls-tree", "HEAD", "team/entities/"), "commit")
    office.settle()
    office.post("/wiki/import", files=[{"path": f"team/many/{n}.txt", "content": ""} for n in range(500)])

    assert changed_by_rebuild(office) == ([], [])


def test_a_difference_would_be_seen(office):
    office.say("general", "Seen twice")
    office.settle()
    with psycopg.connect(office.environment["WUPHF_POSTGRES_URL"]) as connection:
        connection.execute("UPDATE wuphf.messages SET content = 'Seen once' WHERE content = 'Seen twice'")

    ((_, live),), ((_, rebuilt),) = changed_by_rebuild(office)

    assert live.replace("once", "twice") == rebuilt != live
