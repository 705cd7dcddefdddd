"""A scripted extractor and synthesizer, for sources that state their facts in a few plain forms."""

import json
import re

from tests.support.memory import answer, proposal
from tests.support.scripted_model import Say

_STATEMENT = re.compile(r"((?:[A-Z]\w+ )+)(works at|joined|uses|admires) (\w+)(?: (last \w+))?\.")


def reads(data):
    source = json.loads(data.rpartition("Source: ")[2])
    facts = (
        proposal(m[0], m[1], m[2], m[3], "company" if m[2] in ("works at", "joined") else "value", since=m[4])
        for m in _STATEMENT.finditer(source)
    )
    return Say(answer(*facts))


def sentences_for(data):
    """One for each fact that the synthesizer was given."""
    facts = re.findall(r"^(\d+)\. (.*)$", data, re.MULTILINE)
    return [{"facts": [int(number)], "text": json.loads(text)} for number, text in facts]


def retells(data):
    return Say(json.dumps({"sentences": sentences_for(data)}))
