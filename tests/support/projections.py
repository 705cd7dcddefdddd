"""All that an office's projections hold, and how that differs after a rebuild."""

import json
from collections import Counter

import psycopg
from opensearchpy import OpenSearch
from opensearchpy.helpers import scan
from psycopg import sql

from tests.support.waiting import wait_for
from wuphf_store.database import SCHEMA


def contents(office):
    """How often each row and document is there, under the name of its table."""
    found, settings = Counter(), office.environment
    with psycopg.connect(settings["WUPHF_POSTGRES_URL"]) as connection:
        tables = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = %s", [SCHEMA])
        for (table,) in tables.fetchall():
            every_row = sql.SQL("SELECT to_jsonb(t)::text FROM {} t").format(sql.Identifier(SCHEMA, table))
            found.update((table, row) for (row,) in connection.execute(every_row))
    with OpenSearch(settings["WUPHF_OPENSEARCH_URL"], timeout=60) as client:
        for hit in scan(client, index=settings["WUPHF_SEARCH_INDEX"]):
            found["opensearch", json.dumps([hit["_id"], hit["_source"]], sort_keys=True)] += 1
    return found


def changed_by_rebuild(office):
    """What only the live projections held, and what only the rebuilt ones hold."""
    wait_for(lambda: _is_at_rest(office), "rest")
    live = contents(office)
    office.cli("rebuild")
    office.settle()
    rebuilt = contents(office)
    for sign, only in (("-", live - rebuilt), ("+", rebuilt - live)):
        for table, row in sorted(only):
            print(sign, table, row)
    return sorted((live - rebuilt).elements()), sorted((rebuilt - live).elements())


def _is_at_rest(office):
    """Ends the tasks and routines whose deadlines could fall between two looks at the projections."""
    office.settle()
    with psycopg.connect(office.environment["WUPHF_POSTGRES_URL"]) as connection:
        soon = connection.execute(f"SELECT timer FROM {SCHEMA}.deadlines WHERE due_at < now() + '20 minutes'")
        names = [timer.removeprefix("office.work.") for (timer,) in soon if timer.startswith("office.work.")]
    for name in names:
        if name.startswith("routine-"):
            office.api.delete(f"/routines/{name.removeprefix('routine-')}")
        else:
            office.post("/tasks", action="cancel", id=name)
    return not names
