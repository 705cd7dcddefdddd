"""Whether a sentence says that something holds, that it has ended, or neither.

A model's mistake here would retire a true fact, so plain signs in the sentence outrank the model.
"""

import re
from typing import Literal

Stance = Literal["holds", "ended", "unsure"]

_DENIAL = re.compile(r"\b(?:not|no|never|cannot|without)\b|n['’]t\b", re.IGNORECASE)
# Other languages put it anywhere in the sentence.
_FOREIGN_DENIAL = re.compile(
    r"\b(?:nicht|kein\w{0,2}|nie|ne|pas|jamais|não|nunca|non(?!-)|niet|geen|inte|ikke|не|нет|değil)\b"
    r"|않|ない|ません|不(?:在|是|再)|没有",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|unless|whether)\b|[?？؟]", re.IGNORECASE)
_SUPPOSITION = re.compile(
    r"\b(?:might|(?-i:may)|could|would|should|maybe|perhaps|possibly|considering|(?:wants|hopes) to)\b",
    re.IGNORECASE,
)
_BYGONE = re.compile(r"(?<!has )(?<!have )\b(?:worked (?:at|for)|lived in|reported to) $", re.IGNORECASE)
_ENDED_RIGHT_BEFORE = re.compile(
    r"\b(?:left|quit|resigned from|(?:no longer|stopped|previously|formerly|used to)(?: \w+){0,3}) $",
    re.IGNORECASE,
)
_ANY_ENDING = re.compile(r"\b(?:left|leav\w+|quit\w*|stop\w*|end\w*|until|till|but|then)\b", re.IGNORECASE)
_CLAUSE_BREAK = re.compile(r"[;,]|\b(?:and|but|so)\b", re.IGNORECASE)


def stance_on(value: str, sentence: str, *, is_said_to_end: bool, has_plain_verb: bool) -> Stance:
    """`is_said_to_end` is the model's reading; a plain verb is one such as "works at", before the value."""
    before, *after = re.split(re.escape(value), " ".join(sentence.split()), flags=re.IGNORECASE)
    clause = _CLAUSE_BREAK.split(before)[-1] if after else before
    if _CONDITION.search(sentence) or _SUPPOSITION.search(before):
        return "unsure"
    # "Left Acme and rejoined Acme" says both.
    if len(after) == 1 and _ENDED_RIGHT_BEFORE.search(clause):
        is_denied = len(_DENIAL.findall(clause)) > clause.lower().count("no longer")
        return "unsure" if is_denied else "ended"
    if _DENIAL.search(clause) or _FOREIGN_DENIAL.search(sentence):
        return "ended" if is_said_to_end else "unsure"
    if not is_said_to_end:
        return "unsure" if _BYGONE.search(clause) else "holds"
    return "holds" if has_plain_verb and not _ANY_ENDING.search(sentence) else "ended"


def hedges(text: str) -> list[str]:
    """The words that a shorter telling of a sentence must not drop."""
    patterns = (_DENIAL, _FOREIGN_DENIAL, _CONDITION, _SUPPOSITION)
    return [word.lower() for pattern in patterns for word in pattern.findall(text)]
