from datetime import UTC, datetime

import pytest

from tests.support.secrets import GITHUB_TOKEN
from wuphf_domain.errors import Invalid, TooLarge
from wuphf_domain.limits import FILE_BYTES
from wuphf_domain.wiki.artifacts import Source, read_record, store_artifact

NOW = datetime(2026, 3, 4, tzinfo=UTC)


def stored(text, **more):
    return store_artifact(Source(source="notes", text=text, **more), "you", NOW)


def test_a_note_saved_on_windows_or_a_mac_is_the_same_artifact():
    assert stored("\ufeffZoe\u0308\r\n\r\nleads\r") == stored("Zoë\n\nleads\n")
    assert stored("Zoë\n\nleads\n").write.changes[0].content == "Zoë\n\nleads\n".encode()


def test_the_date_tells_two_sources_apart_and_the_title_does_not():
    assert stored("No news.", occurred_at=NOW).path != stored("No news.").path
    assert stored("No news.", title="Monday").path == stored("No news.").path


def test_no_secret_reaches_the_text_or_the_record():
    artifact = stored(
        f"Hi\r\n{GITHUB_TOKEN}\r\n", title=f"Re: {GITHUB_TOKEN}", file_name=f"{GITHUB_TOKEN}.md"
    )

    assert not any(GITHUB_TOKEN.encode() in change.content for change in artifact.write.changes)
    assert artifact.masked == "Masked 1 secret: GitHub token on line 2."


@pytest.mark.parametrize(
    ("text", "refusal"), [("\ufeff\r\n", Invalid), ("é" * FILE_BYTES, TooLarge)], ids=range(2)
)
def test_an_empty_or_oversized_text_is_refused(text, refusal):
    with pytest.raises(refusal):
        stored(text)


def test_a_record_without_the_optional_fields_is_read():
    record = (
        '{"source": "x", "occurred_at": null, "recorded_at": "2026-03-04T00:00:00Z", "recorded_by": "you"}'
    )

    assert read_record(record).date == NOW
