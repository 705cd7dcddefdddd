"""Calls that were written for the original's broker, where ours would refuse them over a name."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from wuphf_domain.moving.names import GENERAL

Fields = dict[str, Any]


def _without(*names: str) -> Callable[[Fields], Fields]:
    """Also without what is empty, which is how Go leaves a field out."""
    return lambda sent: {
        name: each for name, each in sent.items() if name not in names and each not in (None, "")
    }


def _message(sent: Fields) -> Fields:
    message = {"channel": GENERAL} | _without("kind", "title")(sent)
    if isinstance(title := sent.get("title"), str) and title and isinstance(sent.get("content"), str):
        message["content"] = f"**{title}**\n\n{sent['content']}"
    return message


def _member(sent: Fields) -> Fields:
    if isinstance(provider := sent.get("provider"), dict):
        sent = sent | {"provider": _without()(provider) or None}
    return _without()(sent)


def _page(sent: Fields) -> Fields:
    """The page may be empty."""
    return _without()(sent) | {name: sent[name] for name in sent.keys() & {"content"}}


def _human_edit(sent: Fields) -> Fields:
    """With no version named, only a new page: no one's edit is overwritten unseen."""
    return _page(sent) | {"mode": "replace" if sent.get("expected_sha") else "create"}


def _with_snippets(found: Fields) -> Fields:
    return found | {"hits": [hit | {"snippet": hit["text"]} for hit in found["hits"]]}


@dataclass(frozen=True)
class Translation:
    path: str
    # The original's names of query parameters, and ours.
    renamed: Mapping[str, str] = field(default_factory=dict)
    # For where the caller gives none.
    defaults: Mapping[str, str] = field(default_factory=dict)
    body: Callable[[Fields], Fields] | None = None
    answer: Callable[[Fields], Fields] | None = None


_BODIES = {
    "/messages": _message,
    "/tasks": _without("thread_id", "task_type", "execution_mode"),
    "/skills": _without("title", "trigger", "tags"),
    "/office-members": _member,
    "/requests": _without("channel"),
    "/wiki/write": _page,
    "/notebook/write": _page,
    **dict.fromkeys(
        (
            *("/channels", "/channel-members", "/requests/answer", "/wiki/lint/resolve"),
            *("/entity/fact", "/notebook/promote", "/playbook/execution"),
        ),
        _without(),
    ),
}
_TRANSLATIONS = {
    **{("POST", path): Translation(path, body=body) for path, body in _BODIES.items()},
    ("POST", "/wiki/write-human"): Translation("/wiki/write", body=_human_edit),
    ("GET", "/channel-members"): Translation("/members"),
    ("GET", "/wiki/search"): Translation(
        "/search", renamed={"pattern": "q"}, defaults={"type": "page"}, answer=_with_snippets
    ),
}


def translation_of(method: str, path: str) -> Translation:
    return _TRANSLATIONS.get((method, path)) or Translation(path)
