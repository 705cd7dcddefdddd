"""Taking what is to be forgotten out of a text or a record."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

from wuphf_domain.errors import Invalid, validated
from wuphf_domain.forgetting.matching import Phrases, Quotes, Span, struck
from wuphf_domain.forgetting.purges import Erasure
from wuphf_domain.payloads import Payload
from wuphf_domain.text import SLUG_PATTERN, lines_of

# Plain words, which are safe in YAML, a link and a trailer.
PURGED, RETRACTED = "PURGED", "RETRACTED"

_VERSION = re.compile(r'(?<=")[0-9a-f]{40}')

P = TypeVar("P", bound=Payload)

# Fields by which records refer to each other. Changing one in some records would cut them off from the rest.
_NAMING = re.compile(
    r"(.*_)?(ids?|slug|at|by|sha|until|from|digests?)|actor|agent|asker|author|chain|channel|commands|commit|"
    r"depends_on|disabled|lead|mcp_servers|members|owner|plan|reader|repo|reviewer|secret_name|secrets|sender|"
    r"tagged|task|waiting_on|worker"
)


class Eraser:
    def __init__(self, erasure: Erasure, mark: str = PURGED) -> None:
        self.erasure, self.mark = erasure, mark
        # Those that hold a phrase, and were left as they are.
        self.names: set[str] = set()
        self._phrases = Phrases(erasure.phrases)
        self._paths = Phrases(erasure.paths)
        self._pointers = Phrases([*erasure.paths, *erasure.fact_ids])
        self._message = Phrases([erasure.message[:200]] if erasure.message else [])
        self._in_pages = Quotes(lines_of(erasure.message))
        self._quotes = Quotes([*erasure.lines, *lines_of(erasure.message)])

    def spans(self, text: str) -> list[Span]:
        return [*self._phrases.spans(text), *self._paths.spans(text), *self._quotes.spans(text)]

    def text(self, text: str) -> str:
        return struck(text, self.spans(text), self.mark)

    def page(self, text: str) -> str:
        return struck(text, [*self._phrases.spans(text), *self._in_pages.spans(text)], self.mark)

    def may_change(self, sealed: str) -> bool:
        """Whether a record is worth opening. Most are not, and opening is most of the cost."""
        versions = self.erasure.versions
        return bool(self.spans(sealed)) or not versions.keys().isdisjoint(_VERSION.findall(sealed))

    def points_to_it(self, text: str) -> bool:
        """Whether it names a file or a fact that goes."""
        return bool(self._pointers.spans(text))

    def taints(self, text: str) -> bool:
        return bool(self.spans(text)) or self.points_to_it(text)

    def may_taint(self, text: str) -> bool:
        """For what expires anyway, even the words of a short message are enough."""
        return self.taints(text) or bool(self._message.spans(text))

    def record(self, value: Any, change: Callable[[str], str], field: str = "") -> Any:
        """With its free text changed, and its fields and names as they were."""
        match value:
            case dict():
                return {key: self.record(each, change, str(key)) for key, each in value.items()}
            case list() | tuple():
                return type(value)(self.record(each, change, field) for each in value)
            case bytes():
                return change(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
            case str() if _NAMING.fullmatch(field) or (field == "name" and re.match(SLUG_PATTERN, value)):
                if self._phrases.spans(value):
                    self.names.add(f"{field} {value}")
            case str():
                return self.erasure.versions.get(value) or change(value)
        return value

    def payload(self, payload: P) -> P:
        """The very same one, if there is nothing to take out."""
        fields = payload.model_dump()
        if (changed := self.record(fields, self.text)) == fields:
            return payload
        try:
            if (redacted := validated(type(payload), changed)).subject == payload.subject:
                return redacted
        except Invalid:
            pass
        raise Invalid(
            f"The text is part of the structure of an event ({payload.TYPE}). Add the words around it."
        )
