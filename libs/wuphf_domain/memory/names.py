"""Kinds of entity, slugs in any script, and where an entity's files are."""

import re
import unicodedata
from typing import Annotated, NamedTuple, Self

from pydantic import AfterValidator, Field

from wuphf_domain.ids import derive_id
from wuphf_domain.text import Text, composed, one_line

# Pages are filed under the plural, and fact logs under the singular. Either is read in both places.
SINGULAR = {
    "people": "person",
    "companies": "company",
    "customers": "customer",
    "projects": "project",
    "teams": "team",
    "workspaces": "workspace",
    "topics": "topic",
}
PLURAL = {spelling: kind for kind, singular in SINGULAR.items() for spelling in (kind, singular)}
ORGANISATIONS = ("companies", "customers")

NAME_CHARACTERS = 200
_SLUG_BYTES = 120
_LEGAL_FORMS = frozenset({"ag", "bv", "co", "corp", "corporation", "gmbh", "inc", "llc", "ltd", "plc", "sa"})
_ASCII_SLUG = re.compile("[a-z0-9][a-z0-9-]*")
_KIND = "|".join(PLURAL)
_PAGE = re.compile(rf"team/({_KIND})/([^/.][^/]*)\.md")
_LOG = re.compile(rf"wiki/facts/({_KIND})/([^/]+)\.jsonl|team/entities/({_KIND})-([^/]+)\.facts\.jsonl")
_BRIEF_MARK = re.compile(rf"wiki/briefs/({_KIND})/([^/]+)\.json")


def _kind(spelling: str) -> str:
    if kind := PLURAL.get(spelling.strip().lower()):
        return kind
    raise ValueError(f"is not one of {', '.join(SINGULAR)}")


def _name(text: str) -> str:
    if not name_key(name := composed(one_line(text, NAME_CHARACTERS))):
        raise ValueError("has no letter, digit or symbol")
    return name


Kind = Annotated[str, AfterValidator(_kind), Field(description=", ".join(SINGULAR))]
Name = Annotated[Text, Field(max_length=NAME_CHARACTERS), AfterValidator(_name)]


class Ref(NamedTuple):
    kind: str
    slug: str

    def __str__(self) -> str:
        return f"{self.kind}/{self.slug}"

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """From `people/ana`, as in a link, or `person:ana`, as in a triplet."""
        found = re.fullmatch(r"(\w+)[/:]([^\s/:]+)", text)
        return cls(PLURAL[found[1]], found[2]) if found and found[1] in PLURAL else None

    @property
    def singular_kind(self) -> str:
        return SINGULAR[self.kind]

    @property
    def as_object(self) -> str:
        return f"{self.singular_kind}:{self.slug}"

    @property
    def page_path(self) -> str:
        return f"team/{self}.md"

    @property
    def log_paths(self) -> tuple[str, str, str]:
        """Wherever its facts may stand, in the order in which they are read. New rows go to the last."""
        kind, slug = self
        return (
            f"team/entities/{kind}-{slug}.facts.jsonl",
            f"wiki/facts/{kind}/{slug}.jsonl",
            f"wiki/facts/{SINGULAR[kind]}/{slug}.jsonl",
        )

    @property
    def brief_mark_path(self) -> str:
        return f"wiki/briefs/{self.singular_kind}/{self.slug}.json"


def page_owner(path: str) -> Ref | None:
    """A person may have named the file `Ana Silva.md`."""
    if not (found := _PAGE.fullmatch(path)):
        return None
    return Ref(PLURAL[found[1]], found[2] if _ASCII_SLUG.fullmatch(found[2]) else slugify(found[2]))


def log_owner(path: str) -> Ref | None:
    if not (found := _LOG.fullmatch(path)):
        return None
    owner = Ref(PLURAL[found[1] or found[3]], found[2] or found[4])
    return owner if path in owner.log_paths else None


def brief_mark_owner(path: str) -> Ref | None:
    owner = Ref(PLURAL[found[1]], found[2]) if (found := _BRIEF_MARK.fullmatch(path)) else None
    return owner if owner and path == owner.brief_mark_path else None


def name_key(name: str) -> str:
    """Equal for two spellings of one name. Accents and symbols count: José is not Jose, nor C++ C#."""
    folded = unicodedata.normalize("NFKC", name).casefold()
    kept = (c if c in "#@" or unicodedata.category(c)[0] in "LMNS" else " " for c in folded)
    return "-".join("".join(kept).split())


def without_legal_form(key: str) -> str:
    rest, _, last = key.rpartition("-")
    return rest if rest and last in _LEGAL_FORMS else key


def slugify(name: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in name_key(name))
    slug = "-".join("".join(kept).split()).encode()[:_SLUG_BYTES].decode(errors="ignore").strip("-")
    return slug if any(map(str.isalnum, slug)) else derive_id(name_key(name))[:12]
