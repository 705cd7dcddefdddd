"""Reading a plain English statement with no model: only forms so simple that they cannot be misread."""

import re
from collections.abc import Iterable
from itertools import dropwhile
from typing import NamedTuple

from wuphf_domain.memory.predicates import Predicate, predicate_of
from wuphf_domain.wiki.words import comparable

# Words that add nothing when a known fact is said again.
FILLER = frozenset(("also", "currently", "now", "still", "the"))
GRAMMAR = (
    "and are as at be been by for had has have he her his in is it its of on she their they was who with"
)
_POSSESSIVES = ("his", "her", "their", "its")
_THIRD_PERSON = ("he", "she", "they", "it", *_POSSESSIVES)
PRONOUNS = ("i", "you", "we", "this", *_THIRD_PERSON)
_WIKI_FILE = r"(?:team|wiki)/\S+?\.(?:md|jsonl)\S*?"
_CITATION = re.compile(
    rf"\[\^[\w-]+\]|<sup>[^<]*</sup>|\[\d+\]|\((?:source: |see )?{_WIKI_FILE}\)"
    rf"|\b(?:source:|according to|per) (?:the wiki|{_WIKI_FILE}(?=\s|$))|\bthe wiki says(?: that)?",
    re.IGNORECASE,
)
# A number is one word with its decimals, and a sign that changes an amount is a word too.
_WORD = re.compile(r"(?:\d+[.,](?=\d))*\w+[+#]*|[$€£¥₹%]")
_LONGEST = 300

_ATTRIBUTE = re.compile(
    r"(?:the |new |current )*(?P<attribute>[\w ]{1,40}?)(?: is(?: now)?|:) (?P<value>.+)", re.IGNORECASE
)
_VERB = re.compile(
    r"(?:now |still )?(?P<ended>no longer |stopped )?"
    r"(?P<verb>work(?:s|ing) (?:at|for|on)|reports to|lives in|(?:is )?based in|us(?:es|ing)|leads|left) "
    r"(?P<value>.+?)(?: (?:as an?|last|since) .+| (?:in|on) (?-i:[\dA-Z]).*| now)?",
    re.IGNORECASE,
)
_PLAIN_VERBS = "works (?:at|for|on)|joined|reports to|lives in|based in|uses|leads"
# "Joined Globex on Monday" is about Globex, and "joined the Globex call" is not.
_END_OF_VALUE = r"(?=\W*$|[,;.]| \(| (?:and|as|but|from|in|last|now|on|since|this|today|until|yesterday)\b)"
_ADVERB = r"(?:now|just|still|also|then|\w+ly)\b"
_TIME = re.compile(r"\d\d?(?::\d\d| ?[ap]m\b|$)", re.IGNORECASE)
_WIKILINK = re.compile(r"\[\[([^\]|#]+)[^\]]*\]\]")


class Phrase(NamedTuple):
    predicate: Predicate
    value: str
    negated: bool


class Verb(NamedTuple):
    predicate: Predicate
    # The name that stands before it.
    doer: str | None
    # As in "Ana met Bo, who works at Globex".
    is_in_aside: bool


def wording(text: str) -> tuple[str, ...]:
    """Equal for two texts that say the same in the same words."""
    words = (word.strip('.,;:!?"“”()*') for word in _CITATION.sub(" ", text).casefold().split())
    return tuple(word for word in words if word and word not in FILLER)


def words_in(text: str) -> list[str]:
    return _WORD.findall(comparable(text))


def content_words(text: str) -> list[str]:
    return [word for word in words_in(_CITATION.sub(" ", text)) if word not in FILLER]


def without_subject(text: str, names: Iterable[str]) -> list[str]:
    """The content words of a statement, from the first that is not a name or a pronoun."""
    subject = {*PRONOUNS, *content_words(" ".join(names))}
    return list(dropwhile(subject.__contains__, content_words(text)))


def is_looping(text: str) -> bool:
    """A model that is stuck says the same few words again and again."""
    pieces = [text[start : start + 12] for start in range(len(text) - 12)]
    return len(pieces) > 100 and len(set(pieces)) * 3 < len(pieces)


def read_phrase(text: str, names: Iterable[str]) -> Phrase | None:
    """What a statement says of the entity with these names, as in "Ana's manager is Bo"."""
    if len(text) > _LONGEST or "?" in text:
        return None
    rest, is_possessive = _after_subject(" ".join(text.split()).removesuffix("."), names)
    if (found := _VERB.fullmatch(rest)) and _is_specific(found["value"]) and not _TIME.match(found["value"]):
        has_left = found["verb"].lower() == "left"
        predicate = predicate_of("role_at" if has_left else found["verb"].lower().replace("working", "works"))
        return Phrase(predicate, _unlinked(found["value"]), has_left or bool(found["ended"]))
    if not (found := _ATTRIBUTE.fullmatch(rest)) or found["value"].lower().startswith(("not ", "no longer ")):
        return None
    predicate = predicate_of(found["attribute"])
    if predicate.is_single is None and not is_possessive:
        return None
    if predicate.is_single is not False:
        # "Her manager is Cy" replaces Bo. "Her manager is on leave", or "is OOO", is left for review.
        is_code = predicate.object_kind == "people" and found["value"].isupper()
        predicate = predicate._replace(is_single=(_is_specific(found["value"]) and not is_code) or None)
    return Phrase(predicate, _unlinked(found["value"]), negated=False)


def verb_before(value: str, sentence: str, value_kind: str | None) -> Verb | None:
    """The known predicate, if any, that a sentence spells out right before a value."""
    doer = rf"(?:\b(?!{_ADVERB})(?P<doer>(?-i:[A-Z])\w*)(?P<aside>, who)? (?:(?:is|{_ADVERB}) )*)?"
    pattern = rf"{doer}\b(?P<verb>{_PLAIN_VERBS}) (?:the )?{re.escape(value)}{_END_OF_VALUE}"
    found = re.search(pattern, " ".join(sentence.split()), re.IGNORECASE)
    if not found or (predicate := predicate_of(found["verb"], value_kind)).is_single is None:
        return None
    is_name = found["doer"] and found["doer"].lower() not in PRONOUNS
    return Verb(predicate, found["doer"] if is_name else None, bool(found["aside"]))


def _after_subject(text: str, names: Iterable[str]) -> tuple[str, bool]:
    full = {name.replace("-", " ") for name in names} | set(names)
    subjects = sorted({*full, *(name.split()[0] for name in full if name.strip()), *_THIRD_PERSON}, key=len)
    subject = re.match(rf"({'|'.join(map(re.escape, subjects[::-1]))})(['’]s?)? ", text, re.IGNORECASE)
    if subject is None:
        return text, False
    return text[subject.end() :], bool(subject[2]) or subject[1].lower() in _POSSESSIVES


def _is_specific(value: str) -> bool:
    """A name, a number or a link."""
    words = value.split()
    is_name = len(words) <= 4 and all(not word[0].islower() or any(map(str.isdigit, word)) for word in words)
    return is_name or bool(_WIKILINK.fullmatch(value))


def _unlinked(value: str) -> str:
    return found[1].strip() if (found := _WIKILINK.fullmatch(value)) else value
