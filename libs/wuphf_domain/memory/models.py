"""A question for a language model. Services put it on the bus, and only the agent-runner asks a model."""

import json
from typing import Any

import json_repair

from wuphf_domain.errors import Invalid
from wuphf_domain.office.spending import Usage
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug

# Far more than any answer within its limit of tokens, and little enough to repair quickly.
_ANSWER_CHARACTERS = 200_000


class AskModel(Payload):
    """The model gets no tools, so text in `data` that reads as an order has nothing to act with."""

    TYPE = "wuphf.model.ask.v1"

    asker: Slug
    instructions: str
    data: str
    answer_schema: dict[str, Any]
    max_tokens: int

    @property
    def subject(self) -> str:
        return f"jobs.model.{self.asker}"


class ModelAnswer(Value):
    text: str = ""
    is_cut_short: bool = False
    # Why there is no answer, if it is the question's fault or the model's.
    problem: str = ""
    # What to install, set or wait for before any question can be answered.
    waiting_for: str = ""
    usage: Usage = Usage()


class ModelAsked(Payload):
    """What a question cost."""

    TYPE = "wuphf.model.asked.v1"

    asker: Slug
    usage: Usage
    is_background: bool = True

    @property
    def subject(self) -> str:
        return f"office.model.{self.asker}"

    def describe(self) -> str:
        return f"asked a model: {self.usage}"


def as_data(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def list_schema(key: str, most: int, **fields: dict[str, Any]) -> dict[str, Any]:
    """An object with one list of flat objects, which even a small model can keep to."""
    item = {"type": "object", "properties": fields, "required": list(fields), "additionalProperties": False}
    items = {"type": "array", "items": item, "maxItems": most}
    return {"type": "object", "properties": {key: items}, "required": [key], "additionalProperties": False}


def items_in(answer: ModelAnswer, key: str) -> list[object]:
    return list(object_in(answer, key)[key])


def object_in(answer: ModelAnswer, key: str) -> dict[str, Any]:
    """With the list that was asked for, also from between fences, with a bad escape, or bare."""
    if answer.problem:
        raise Invalid(answer.problem)
    if len(answer.text) > _ANSWER_CHARACTERS:
        raise Invalid(f"The model's answer is {len(answer.text):,} characters long.")
    try:
        parsed = json_repair.loads(answer.text)
    except (ValueError, RecursionError):
        parsed = None
    whole = parsed if isinstance(parsed, dict) else {key: parsed}
    if not isinstance(whole.get(key), list):
        raise Invalid(f"The model's answer is not JSON with a list of {key}.")
    return whole
