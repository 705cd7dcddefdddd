"""A call as its recipient will see it, with no argument left out; and a person's edits to it."""

import base64
import copy
import json
import re
from collections.abc import Iterator, Sequence
from email import message_from_bytes, policy
from email.message import EmailMessage
from typing import Any, Literal

import regex
from pydantic import ConfigDict, Field

from wuphf_domain.actions.calls import ActionCall, ActionStep, filled_path
from wuphf_domain.actions.html_mail import as_read, is_html
from wuphf_domain.actions.proposals import Action
from wuphf_domain.errors import Invalid, validated
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text, mend, one_line

_GROUPS = ("data", "path_variables", "query_params")
_HEADERS = {
    "From": ("from", "fromemail", "sender"),
    "To": ("to", "toemail", "recipientemail", "recipient", "recipients", "torecipients", "extrarecipients"),
    "Cc": ("cc", "ccemails", "ccrecipients"),
    "Bcc": ("bcc", "bccemails", "bccrecipients"),
    "Channel": ("channel", "channelid", "chatid"),
    "Subject": ("subject",),
}
_BODIES = ("body", "messagebody", "html", "htmlbody", "text", "markdowntext", "content", "message")
# But for the joiners, which some scripts and emoji need, and the selector of an emoji's style.
_UNSEEN = regex.compile(
    r"(?![\t\n\u200c\u200d]|\r\n|(?<=\p{Emoji})[\ufe0e\ufe0f])"
    r"[\p{Cc}\p{Cf}\u2028\u2029\p{Default_Ignorable_Code_Point}]"
)


class Shown(Value):
    label: str
    text: str = Field(description="With each character that cannot be seen spelled out")
    role: Literal["header", "body", "other"] = "other"


class Argument(Value):
    path: tuple[str, ...]
    text: str = Field(description="To be edited: the string itself, or else JSON")


class StepPreview(Value):
    title: str
    account: str
    target: str
    kind: Literal["mail", "message", "call"]
    parts: tuple[Shown, ...]
    arguments: tuple[Argument, ...]


class ShownAction(Action):
    previews: tuple[StepPreview, ...]


class Execution(Value):
    title: str
    needs_approval: bool
    previews: tuple[StepPreview, ...]
    reply: str | None = Field(default=None, description="Of a pure read")
    action: ShownAction | None = Field(default=None, description="Unless it was a read or a dry run")


class ArgumentEdit(Value):
    model_config = ConfigDict(extra="forbid")

    step: int = Field(default=0, ge=0)
    path: tuple[Text, ...] = Field(min_length=2, max_length=20, examples=[["data", "subject"]])
    text: Text | None = Field(description="JSON, unless it replaces a string. Null removes the argument.")


def shown(action: Action) -> ShownAction:
    return ShownAction(**dict(action), previews=tuple(map(preview, action.steps)))


def preview(step: ActionStep) -> StepPreview:
    call, operation = step.call, step.operation
    leaves = [leaf for group in _GROUPS for leaf in _leaves((group,), getattr(call, group))]
    parts = [part for leaf in leaves for part in _header(*leaf) or _opened(*leaf)]
    headers = {part.label for part in parts if part.role == "header"}
    kind: Literal["mail", "message", "call"] = "call"
    if headers & {"To", "Cc", "Bcc", "Channel"} and any(part.role == "body" for part in parts):
        kind = "mail" if "Subject" in headers or "mail" in call.platform else "message"
        parts.sort(key=_rank)
    else:
        parts = [Shown(label=part.label, text=part.text) for leaf in leaves for part in _opened(*leaf)]
    target = f"{operation.method} {filled_path(operation, call)}" if operation.path else operation.action_id
    return StepPreview(
        title=_visible(operation.title),
        account=_visible(f"{call.platform}, {step.account.name or step.account.key}" if step.account else ""),
        target=f"{target} (as a form)" if call.form_encoded else target,
        kind=kind,
        parts=tuple(parts),
        arguments=tuple(Argument(path=path, text=_text(value)) for path, value in leaves),
    )


def without_base64(shown: StepPreview) -> tuple[Shown, ...]:
    """A secret in it could not be masked. The mail is there all the same, opened."""
    raw = (each.text for each in shown.arguments if _name(each.path) == "raw")
    mails = {_visible(text) for text in raw if _opened_mail(text)}
    return tuple(part for part in shown.parts if part.text not in mails)


def edited(call: ActionCall, edits: Sequence[ArgumentEdit]) -> ActionCall:
    fields = copy.deepcopy(call.model_dump())
    for edit in edits:
        *parents, name = edit.path
        where = one_line(_label(edit.path))
        if parents[0] not in _GROUPS:
            raise Invalid(f"Only {', '.join(_GROUPS)} can be edited, not {where}.")
        holder = fields
        for parent in parents:
            if not isinstance(holder := holder.setdefault(parent, {}), dict):
                raise Invalid(f"There is no place for {where}: {one_line(parent)} is no object.")
        if edit.text is not None:
            holder[name] = _value(edit.text, holder.get(name), where)
        elif holder.pop(name, ...) is ...:
            raise Invalid(f"There is no argument {where}.")
    return validated(ActionCall, fields)


def _value(text: str, old: object, where: str) -> Any:
    if isinstance(old, str):
        return text
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        if old is None:
            return text
        raise Invalid(f"{where} is not a string, so it must be written as JSON.") from None


def _leaves(path: tuple[str, ...], value: Any) -> Iterator[tuple[tuple[str, ...], Any]]:
    if isinstance(value, dict) and (value or len(path) == 1):
        for name, inner in value.items():
            yield from _leaves((*path, name), inner)
    else:
        yield path, value


def _name(path: tuple[str, ...]) -> str:
    return re.sub("[_-]", "", path[-1].lower()) if path[0] == "data" else ""


def _header(path: tuple[str, ...], value: Any) -> list[Shown]:
    is_list = isinstance(value, list) and all(isinstance(each, str) for each in value)
    return [
        Shown(label=label, text=_visible(", ".join(value) if is_list else _text(value)), role="header")
        for label, names in _HEADERS.items()
        if _name(path) in names
    ]


def _opened(path: tuple[str, ...], value: Any) -> list[Shown]:
    if _name(path) in _BODIES and isinstance(value, str):
        return _body(_plain(path, value).label, value)
    return [*(_opened_mail(value) if _name(path) == "raw" else ()), _plain(path, value)]


def _opened_mail(raw: object) -> list[Shown]:
    """Gmail's own API takes a whole mail in base64."""
    try:
        mail = message_from_bytes(base64.urlsafe_b64decode(f"{raw}=="), policy=policy.default)
        parts = [
            Shown(label=_visible(n.title()), text=_visible(str(v)), role="header") for n, v in mail.items()
        ]
        for part in mail.walk() if parts else ():
            name, is_text = part.get_filename(), part.get_content_maintype() == "text"
            if name or not (is_text or part.is_multipart()):
                parts.append(Shown(label="Attachment", text=_visible(name or "(no name)")))
            if is_text:
                parts += _body(name or part.get_content_type(), _decoded(part))
    except Exception:
        # On a malformed header the parser raises all manner of things. The argument is shown in any case.
        return []
    return parts


def _decoded(part: EmailMessage) -> str:
    try:
        return str(part.get_content())
    except LookupError:
        part.set_param("charset", "utf-8")
        return str(part.get_content())


def _body(label: str, text: str) -> list[Shown]:
    if not is_html(text):
        return [Shown(label=_visible(label), text=_visible(text), role="body")]
    source = Shown(label=_visible(f"{label}, in HTML"), text=_visible(text))
    return [Shown(label=_visible(label), text=_visible(as_read(text)), role="body"), source]


def _label(path: tuple[str, ...]) -> str:
    return ".".join(path[1:] if path[0] == "data" else path)


def _plain(path: tuple[str, ...], value: Any) -> Shown:
    return Shown(label=_visible(_label(path)).replace("\n", "⟨U+000A⟩"), text=_visible(_text(value)))


def _rank(part: Shown) -> int:
    order = list(_HEADERS)
    if part.role == "header":
        return order.index(part.label) if part.label in order else len(order)
    return len(order) + 1 + (part.role == "other")


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    flat = json.dumps(value, ensure_ascii=False)
    return flat if len(flat) <= 80 else json.dumps(value, ensure_ascii=False, indent=2)


def _visible(text: str) -> str:
    return mend(_UNSEEN.sub(lambda found: f"⟨U+{ord(found[0]):04X}⟩", text))
