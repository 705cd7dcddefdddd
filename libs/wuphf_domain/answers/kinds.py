"""What kind of question it is, which decides whether a model is asked. The first kind that fits counts."""

import re
from datetime import datetime
from typing import Literal

from wuphf_domain.retrieval.periods import periods_in
from wuphf_domain.wiki.terms import terms_of

QueryClass = Literal["counterfactual", "narrative", "multi_hop", "relationship", "status", "general"]

# In any language, a question with more terms than this is no short one.
_SHORT = 8
_KINDS: dict[QueryClass, str] = {
    "counterfactual": r"\b(?:what if|suppos(?:e|ing)|imagine|had(?:n['’]t| not)|would have)\b"
    r"|\bif\b.*\bwould\b|\bwould\b.*\b(?:if|without)\b",
    "narrative": r"\b(?:why|explain|summari[sz]e|describe|compare|tell me|what happened|story|history of)\b"
    r"|\bhow (?!many|much|long|old|often|big|far)",
    # A thing that is named by its tie to another: one must be found to look up the other.
    "multi_hop": r"\bwho (?:at|from|in)\b|\bthe \w+(?: \w+)? (?:who|whose|that|which|where)\b|\bboth\b"
    r"|\w['’]s(?: \w+){1,2}['’]s\b|\b(?:does|did|do) \w+(?: \w+)?['’]s \w+ \w|\b(?:does|did|do) the \w+ of\b",
    "relationship": r"\bwho(?:m|se)?\b",
}
_EARLIER = re.compile(
    r"\b(?:before|previous(?:ly)?|former(?:ly)?|used to|earlier|ever|chang\w+)\b", re.IGNORECASE
)
_PATTERNS = {kind: re.compile(pattern, re.IGNORECASE) for kind, pattern in _KINDS.items()}


def classify(question: str) -> QueryClass:
    """Never `general`: that is a question on which the wiki turns out to have nothing."""
    kind: QueryClass = next(
        (kind for kind, pattern in _PATTERNS.items() if pattern.search(question)), "status"
    )
    return "narrative" if not needs_reasoning(kind) and len(terms_of(question)) > _SHORT else kind


def looks_back(question: str, now: datetime) -> bool:
    """Then facts that have been retired may be the answer."""
    return bool(_EARLIER.search(question)) or any(each.end < now for each in periods_in(question, now))


def needs_reasoning(kind: QueryClass) -> bool:
    return kind in ("counterfactual", "narrative", "multi_hop")
