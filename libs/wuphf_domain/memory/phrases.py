"""Reading a plain English statement with no model: only forms so simple that they cannot be misread."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from wuphf_domain.memory.predicates import Predicate, predicate_of
from wuphf_domain.wiki.words import comparable

# Words that add nothing when a known fact is said again.
FILLER = frozenset(
    "a according also an currently now per says source still that the to wiki".split()  # noqa: SIM905
)
GRAMMAR = (
    "and are as at be been by for had has have he her his in is it its of on she their they was who with"
)
_CITATION = re.compile(r"\[\^[\w-]+\]|<sup>[^<]*</sup>|\[\d+\]|\(?\b(?:team|wiki)/\S+")
_PRONOUNS = ("he", "she", "they", "it", "his", "her", "their", "its")
_LONGEST = 300

_ATTRIBUTE = re.compile(
    r"(?:the |new |current )*(?P<attribute>[\w ]{1,40}?)(?: is(?: now)?|:) (?P<value>.+)", re.IGNORECASE
)
_VERB = re.compile(
    r"(?:now |still )?(?P<ended>no longer |stopped )?"
    r"(?P<verb>work(?:s|ing) (?:at|for|on)|reports to|lives in|(?:is )?based in|us(?:es|ing)|leads|left) "
    r"(?P<value>.+?)(?: as an? .+| now)?",
    re.IGNORECASE,
)
_PLAIN_VERBS = "works (?:at|for|on)|joined|reports to|lives in|based in|uses|leads"
_WIKILINK = re.compile(r"\[\[([^\]|#]+)[^\]]*\]\]")


class Phrase(NamedTuple):
    predicate: Predicate
    value: str
    negated: bool


def wording(text: str) -> tuple[str, ...]:
    """Equal for two texts that say the same in the same words."""
    words = (word.strip('.,;:!?"“”()*') for word in _CITATION.sub(" ", text).casefold().split())
    kept = [word for word in words if word]
    # The last word is never filler: "Plan A" is not "Plan".
    return (*(word for word in kept[:-1] if word not in FILLER), *kept[-1:])


def content_words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", comparable(_CITATION.sub(" ", text))) if word not in FILLER]


def is_looping(text: str) -> bool:
    """A model that is stuck says the same few words again and again."""
    pieces = [text[start : start + 12] for start in range(len(text) - 12)]
    return len(pieces) > 100 and len(set(pieces)) * 3 < len(pieces)


def read_phrase(text: str, names: Iterable[str]) -> Phrase | None:
    """What a statement says of the entity with these names, as in "Ana's manager is Bo"."""
    if len(text) > _LONGEST:
        return None
    rest, is_possessive = _after_subject(" ".join(text.split()).removesuffix("."), names)
    if (found := _VERB.fullmatch(rest)) and _is_specific(found["value"]):
        has_left = found["verb"].lower() == "left"
        predicate = predicate_of("role_at" if has_left else found["verb"].lower().replace("working", "works"))
        return Phrase(predicate, _unlinked(found["value"]), has_left or bool(found["ended"]))
    if not (found := _ATTRIBUTE.fullmatch(rest)) or found["value"].lower().startswith(("not ", "no longer ")):
        return None
    predicate = predicate_of(found["attribute"])
    if predicate.is_single is None and not is_possessive:
        return None
    if predicate.is_single is not False:
        # "Her manager is Cy" replaces Bo. "Her manager is on leave" does not, and is left for review.
        predicate = predicate._replace(is_single=_is_specific(found["value"]) or None)
    return Phrase(predicate, _unlinked(found["value"]), negated=False)


def verb_before(value: str, sentence: str, value_kind: str | None) -> Predicate | None:
    """The known predicate, if any, that a sentence spells out right before a value."""
    if found := re.search(rf"\b({_PLAIN_VERBS}) (?:the )?{re.escape(value)}", sentence, re.IGNORECASE):
        predicate = predicate_of(found[1], value_kind)
        return None if predicate.is_single is None else predicate
    return None


def _after_subject(text: str, names: Iterable[str]) -> tuple[str, bool]:
    full = {name.replace("-", " ") for name in names} | set(names)
    subjects = sorted({*full, *(name.split()[0] for name in full if name.strip()), *_PRONOUNS}, key=len)
    subject = re.match(rf"({'|'.join(map(re.escape, subjects[::-1]))})(['’]s?)? ", text, re.IGNORECASE)
    if subject is None:
        return text, False
    return text[subject.end() :], bool(subject[2]) or subject[1].lower() in _PRONOUNS[4:]


def _is_specific(value: str) -> bool:
    """A name, a number or a link."""
    words = value.split()
    is_name = len(words) <= 4 and all(not word[0].islower() or any(map(str.isdigit, word)) for word in words)
    return is_name or bool(_WIKILINK.fullmatch(value))


def _unlinked(value: str) -> str:
    return found[1].strip() if (found := _WIKILINK.fullmatch(value)) else value
