"""One call of an outside app: what is asked for, and what its provider says that it is."""

import json
import math
import re
from collections.abc import Sequence
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import AfterValidator, ConfigDict, Field

from wuphf_domain.errors import Invalid, NotFound, validated
from wuphf_domain.limits import check_size
from wuphf_domain.masking import mask
from wuphf_domain.payloads import Value
from wuphf_domain.text import mend, one_line

Provider = Literal["one", "composio"]
# The platform of the office's own operations, on workflows and triggers.
OFFICE = "wuphf"
ARGUMENT_BYTES = 100_000
REPLY_BYTES = 16_000
_DEEPEST, _DEEPEST_REPLY = 20, 50
# It looks like a secret, and without it no next page can be asked for.
_CURSOR = re.compile(r'(?:(?<=page)|(?<=next))_token(?=":)')
_PATH_VARIABLE = re.compile(r"\{\{?\s*([^{}]+?)\s*\}\}?")


def _storable(value: Any, depth: int = 0) -> Any:
    if depth > _DEEPEST:
        raise ValueError(f"is nested more than {_DEEPEST} deep")
    if isinstance(value, str) and mend(value) != value:
        raise ValueError("holds a NUL or a lone surrogate")
    if isinstance(value, float) and not math.isfinite(value):
        raise ValueError("holds a number that is not finite")
    if isinstance(value, dict | list):
        for each in [*value, *value.values()] if isinstance(value, dict) else value:
            _storable(each, depth + 1)
    return value


Arguments = Annotated[dict[str, Any], AfterValidator(_storable)]
# They travel in a path or a header.
Platform = Annotated[
    str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$", max_length=100), AfterValidator(str.lower)
]
Key = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][!-~]*$", max_length=300)]


class ActionCall(Value):
    model_config = ConfigDict(extra="forbid")

    platform: Platform
    action_id: Key
    connection_key: Key | None = Field(default=None, description="If the platform has several")
    data: Arguments = Field(default_factory=dict)
    path_variables: Arguments = Field(default_factory=dict)
    query_params: Arguments = Field(default_factory=dict)
    form_encoded: bool = False


class Account(Value):
    """An app that is connected at the provider."""

    platform: str
    key: str
    name: str = ""
    is_working: bool = True
    # Whose it is at Composio.
    user_id: str = ""


class Operation(Value):
    """As the provider describes it. An action keeps this, so that what runs is what was approved."""

    platform: str
    action_id: str
    title: str
    # One passes a request through. Composio has neither, and a version.
    method: str = ""
    path: str = ""
    version: str = ""
    tags: tuple[str, ...] = ()
    # As in `data.subject`.
    required: tuple[str, ...] = ()
    needs_account: bool = True


class Knowledge(Value):
    operation: Operation
    text: str


class ActionStep(Value):
    call: ActionCall
    operation: Operation
    account: Account | None = None


def account_for(platform: str, key: str | None, accounts: Sequence[Account]) -> Account:
    own = [each for each in accounts if each.platform == platform]
    if not own:
        connected = ", ".join(sorted({each.platform for each in accounts})) or "none"
        raise NotFound(
            f"No {platform} account is connected. The owner can connect one. Connected: {connected}."
        )
    meant = (
        [each for each in own if each.key == key] if key else [each for each in own if each.is_working] or own
    )
    if len(meant) != 1:
        raise Invalid(
            f"Give one of {platform}'s as the connection_key: {', '.join(each.key for each in own)}."
        )
    return meant[0]


def checked_step(call: ActionCall, operation: Operation, account: Account | None) -> ActionStep:
    """An argument that would not be sent is refused, since the person would take it to count."""
    check_size_of([call])
    if operation.platform != call.platform:
        raise Invalid(f"{operation.action_id} belongs to {operation.platform}, not to {call.platform}.")
    if not operation.path and (call.path_variables or call.query_params or call.form_encoded):
        raise Invalid(f"{operation.action_id} takes all of its arguments in data.")
    if operation.method in ("GET", "HEAD") and call.data:
        raise Invalid(f"A {operation.method} has no data. Use query_params and path_variables.")
    if unused := call.path_variables.keys() - set(_PATH_VARIABLE.findall(operation.path)):
        raise Invalid(f"The path {operation.path} has no variable {one_line(', '.join(sorted(unused)))}.")
    needed = (name.split(".", 1) for name in operation.required)
    if missing := [f"{group}.{name}" for group, name in needed if name not in getattr(call, group)]:
        raise Invalid(f"{operation.title} needs {', '.join(missing)}.")
    filled_path(operation, call)
    pinned = validated(ActionCall, dict(call) | {"connection_key": account and account.key})
    return ActionStep(call=pinned, operation=operation, account=account)


def check_size_of(calls: Sequence[ActionCall]) -> None:
    check_size(
        "What is to be sent", sum(len(each.model_dump_json().encode()) for each in calls), ARGUMENT_BYTES
    )


def filled_path(operation: Operation, call: ActionCall) -> str:
    def fill(found: re.Match[str]) -> str:
        value = call.path_variables.get(found[1])
        # Dots would lead to another path than the one that is shown.
        if not isinstance(value, str | int) or ".." in str(value).split("/") or value in ("", "."):
            raise Invalid(f"{operation.title} needs a name or a number as path_variables.{found[1]}.")
        return quote(str(value), safe=":")

    return _PATH_VARIABLE.sub(fill, operation.path)


def as_reply(value: object, limit: int = REPLY_BYTES) -> str:
    """What an app has answered, fit to be kept and shown."""
    text = value if isinstance(value, str) else json.dumps(_masked(value), ensure_ascii=False)
    shielded = _CURSOR.sub("\0", mend(text)[: limit * 2])
    whole = mask(shielded).text.replace("\0", "_token").encode()
    return whole.decode() if len(whole) <= limit else f"{whole[:limit].decode(errors='ignore')}… (cut short)"


def _masked(value: object, depth: int = 0) -> object:
    """Before JSON's escapes hide where a line or a word starts."""
    if depth > _DEEPEST_REPLY:
        return "(nested too deep)"
    if isinstance(value, dict):
        return {name: _masked(each, depth + 1) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, depth + 1) for each in value[:REPLY_BYTES]]
    return mask(value[: REPLY_BYTES * 2]).text if isinstance(value, str) and "\n" in value else value
