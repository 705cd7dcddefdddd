"""Putting a set's questions to an office, once as it searches and once as plain BM25."""

import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from wuphf_cli.choices import Provider
from wuphf_cli.home import Home
from wuphf_cli.patience import still_behind
from wuphf_cli.throwaway import throwaway_office
from wuphf_client import OfficeClient
from wuphf_domain.answers.recall import Outcome, RecallSet, Report, report
from wuphf_domain.errors import Invalid, invalid
from wuphf_domain.office.roster import OWNER
from wuphf_domain.operations import PROJECTION_PARTS
from wuphf_domain.text import decode
from wuphf_domain.wiki.artifacts import Source, store_artifact
from wuphf_domain.wiki.paths import check_path
from wuphf_domain.wiki.search import Signal


def read_set(file: Path) -> RecallSet:
    try:
        return RecallSet.model_validate_json(decode(file.read_bytes()))
    except ValidationError as error:
        raise Invalid(f"{file} is not a set of questions. {invalid(error.errors()).message}") from None


@contextmanager
def office_for(labelled: RecallSet, home: Home) -> Iterator[tuple[OfficeClient, dict[str, str]]]:
    """The user's own, unless the set brings documents. With it come their ids, by path."""
    if not labelled.documents:
        with home.client() as client:
            client.status()
            _wait_until_searchable(client)
            yield client, {}
        return
    files, ids = _as_wiki(labelled)
    print(f"Indexing {len(ids):,} documents in an office that is thrown away afterwards ...", file=sys.stderr)
    with throwaway_office(Provider.NONE, files) as (_, client):
        _wait_until_searchable(client)
        yield client, ids


def measure(
    client: OfficeClient, labelled: RecallSet, ids: Mapping[str, str], without: Sequence[Signal] = ()
) -> tuple[Report, set[str]]:
    """With what search said that it had to do without."""
    outcomes, notices = [], set[str]()
    for question in labelled.queries:
        started = time.perf_counter()
        found = client.search(labelled.search(question, without))
        seconds = time.perf_counter() - started
        plain = client.search(labelled.search(question, get_args(Signal)))
        missed = (labelled.missed(question, each.hits, ids) for each in (found, plain))
        outcomes.append(Outcome(question, next(missed), next(missed), seconds))
        notices.update(found.notices)
    return report(labelled, outcomes), notices


def _as_wiki(labelled: RecallSet) -> tuple[dict[str, bytes], dict[str, str]]:
    files, ids = dict[str, bytes](), dict[str, str]()
    for each in labelled.documents:
        if labelled.unit == "line":
            source = Source(source=each.scope, text=each.text, occurred_at=each.occurred_at)
            stored = store_artifact(source, OWNER, datetime.now(UTC))
            files |= {change.path: change.content for change in stored.write.changes}
            path = stored.path
        else:
            is_a_path = labelled.unit == "fact" or (each.id.startswith("team/") and each.id.endswith(".md"))
            path = check_path(each.id if is_a_path else f"team/{each.id.removesuffix('.md')}.md")
            files[path] = each.text.encode()
        if path in ids:
            raise Invalid(f"The documents '{ids[path]}' and '{each.id}' would be one file.")
        ids[path] = each.id
    return files, ids


def _wait_until_searchable(client: OfficeClient) -> None:
    while still_behind(client, (*PROJECTION_PARTS, "embedding_model", "commits_by_hand")):
        time.sleep(0.25)
