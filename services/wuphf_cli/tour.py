"""The demo: a real office in a throwaway home, used through its API."""

import subprocess
import time
import uuid
from functools import partial

from wuphf_cli.choices import Provider
from wuphf_cli.patience import persistently
from wuphf_cli.throwaway import throwaway_office
from wuphf_client import OfficeClient
from wuphf_domain.errors import OfficeError
from wuphf_domain.memory.recording import Claim

_NAME = "Example Pilot"
_FACTS = (
    "Example Pilot's launch date is 2 March.",
    "Example Pilot uses Postgres.",
    "Example Pilot has three design partners.",
    "Example Pilot uses NATS.",
    "Example Pilot's launch date is 9 March.",
)
_BRIEF_SECONDS = 700


def give_tour(provider: Provider) -> None:
    print("Opening an office ...\n", flush=True)
    with throwaway_office(provider, {}) as (home, client):
        _record_facts(client)
        path = _wait_for_brief(client)
        print(f"\n$ cat {path}\n\n{client.read(path)[0]}\n$ git log\n", flush=True)
        subprocess.run(["git", "--no-pager", "log", "--format=%h  %<(18)%an %s"], cwd=home.path / "wiki")
    print("\nThat office is gone. `wuphf up` opens your own.")


def _record_facts(client: OfficeClient) -> None:
    for text in _FACTS:
        claim = Claim(entity_kind="projects", entity_slug=_NAME, fact=text)
        recorded = persistently(partial(client.record_fact, claim, key=uuid.uuid4().hex))
        print(f"Fact {recorded.fact_count}: {text}", flush=True)
    if recorded.threshold_crossed:
        print("That reaches the threshold, so Pam the Archivist writes a brief.", flush=True)
    else:
        persistently(partial(client.ask_for_brief, "projects", _NAME))


def _wait_for_brief(client: OfficeClient) -> str:
    deadline = time.monotonic() + _BRIEF_SECONDS
    while time.monotonic() < deadline:
        for brief in persistently(client.briefs):
            if brief.path and brief.last_synthesized_ts and not brief.pending_delta:
                return brief.path
        time.sleep(0.2)
    raise OfficeError(f"No brief came within {_BRIEF_SECONDS} seconds.")
