"""Calls as the original's scripts send them."""

import pytest

from wuphf_domain.moving.calls import translation_of


@pytest.mark.parametrize(
    ("path", "sent", "ours"),
    [
        ("/office-members", {"slug": "qa", "provider": {"kind": "", "model": ""}}, {"slug": "qa"}),
        ("/office-members", {"provider": {"kind": "codex", "model": ""}}, {"provider": {"kind": "codex"}}),
        ("/requests", {"id": "7", "channel": "general", "question": "", "options": None}, {"id": "7"}),
        ("/wiki/lint/resolve", {"finding_idx": 0, "finding": None}, {"finding_idx": 0}),
    ],
)
def test_what_is_empty_counts_as_absent(path, sent, ours):
    assert translation_of("POST", path).body(sent) == ours
