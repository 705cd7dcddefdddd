"""An agent's request to the person. No turn waits for it: the answer wakes the agent again."""

import re
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.masking import mask
from wuphf_domain.office.messages import MessagePosted, as_quote, notice
from wuphf_domain.office.roster import OWNER, named
from wuphf_domain.office.trust import Trust
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Text, one_line
from wuphf_domain.work.subjects import work_subject

Kind = Literal["approval", "choice", "interview", "secret"]
SecretName = Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$", max_length=64)]

SECRET_CHARACTERS = 8_000
# A shorter one could not be masked in output without giving it away.
_SHORTEST_SECRET = 4
_LONE_TOKEN = re.compile(r"(?!https?://[^@]*$)(?=.*[0-9])[!-~]{8,}")
_VERDICTS = ("approve", "reject")
_SAME_VERDICT = {"yes": "approve", "approved": "approve", "no": "reject", "rejected": "reject"}


class Option(Value):
    id: str
    label: str


class Question(Value):
    question: Text = Field(min_length=1, max_length=3000)
    kind: Kind = Field(description="approval: yes or no; interview: an open question")
    options: tuple[Annotated[Text, Field(min_length=1, max_length=200)], ...] = Field(
        default=(), max_length=10, description="For a choice, with your advice first"
    )
    secret_name: SecretName | None = Field(default=None, description="The variable that is to hold a secret")
    blocking: bool = Field(default=True, description="False if your task can go on meanwhile")

    def offered(self) -> tuple[Option, ...]:
        if (self.kind == "secret") != bool(self.secret_name):
            raise Invalid("A request of the kind secret needs a secret_name, and no other kind takes one.")
        if self.secret_name and self.secret_name.startswith(("LD_", "DYLD_")):
            raise Invalid("A variable of that name would change how programs start. Choose another.")
        if self.kind == "choice" and len(self.options) < 2:
            raise Invalid("A choice needs at least two options.")
        if self.kind == "approval":
            return tuple(Option(id=verdict, label=verdict.title()) for verdict in _VERDICTS)
        labels = () if self.kind == "secret" else self.options
        return tuple(Option(id=str(n), label=one_line(label)) for n, label in enumerate(labels, start=1))

    def announcement(self, agent: str, channel: str, thread: int | None) -> MessagePosted:
        options = [f"{each.id}. {each.label}" for each in self.offered() if self.kind != "approval"]
        content = "\n".join([self.question, "", *options]).strip()
        return MessagePosted(channel=channel, sender=agent, content=content, kind="request", reply_to=thread)


class Request(Value):
    id: str
    agent: str
    channel: str
    thread_id: int | None
    task: str | None
    kind: Kind
    question: str
    options: tuple[Option, ...]
    secret_name: str | None
    blocking: bool
    created_at: datetime
    status: Literal["pending", "answered", "canceled"] = "pending"
    choice_id: str | None = None
    # Never a secret's.
    custom_text: str = ""
    settled_by: str = OWNER
    # Of the turn that asked. An answer does not raise it.
    trust: Trust = "owner"

    @property
    def how_to_answer(self) -> str:
        if self.kind == "secret":
            return f"Give {self.secret_name} with `wuphf request answer {self.id}`, never in chat."
        if self.kind == "approval":
            return f"Answer with `/answer {self.id} approve|reject`."
        choices = "".join(f", or {option.id} for {option.label}" for option in self.options)
        return f"Answer with `/answer {self.id}` and your words{choices}."


class RequestChanged(Payload):
    TYPE = "wuphf.request.changed.v1"

    request: Request
    command_id: str

    @property
    def subject(self) -> str:
        return work_subject(self.request.id)

    def describe(self) -> str:
        return f"{self.request.id} is {self.request.status}: {self.request.question}"


def secret_in(text: str) -> str:
    if not _SHORTEST_SECRET <= len(secret := text.strip()) <= SECRET_CHARACTERS:
        raise Invalid(f"A secret has from {_SHORTEST_SECRET} to {SECRET_CHARACTERS:,} characters.")
    return secret


def answered(request: Request, choice: str | None, text: str) -> Request:
    _check_pending(request)
    if request.kind == "secret":
        secret_in(text)
        return request.model_copy(update={"status": "answered"})
    chosen = option_named(request, choice) if choice else None
    if (choice and not chosen) or (not chosen and (request.kind == "approval" or not text.strip())):
        raise Invalid(f"That does not answer {request.id}. {request.how_to_answer}")
    fields = {"status": "answered", "choice_id": chosen and chosen.id, "custom_text": text.strip()}
    return request.model_copy(update=fields)


def canceled(request: Request) -> Request:
    _check_pending(request)
    return request.model_copy(update={"status": "canceled"})


def looks_like_a_secret(text: str) -> bool:
    return bool(_LONE_TOKEN.fullmatch(text.strip()) or mask(text).notice)


def answered_by(pending: Sequence[Request], reply: MessagePosted) -> Request | None:
    """A reply in its thread that is nothing but one of its options. Any other is only talk."""
    thread = reply.reply_to
    here = [
        each
        for each in pending
        if each.channel == reply.channel and (each.thread_id == thread or each.id == f"request-{thread}")
    ]
    return here[0] if thread and len(here) == 1 and option_named(here[0], reply.content) else None


def answer_in(request: Request, words: str) -> tuple[str | None, str]:
    """A choice, which may be followed by text; or text alone."""
    if option_named(request, words):
        return words, ""
    first, *rest = words.split(maxsplit=1) or [""]
    # "2 weeks" answers a question with options in words; it does not choose the second.
    is_choice = option_named(request, first) and (request.kind == "approval" or first[-1] in ",.:;")
    return (first, "".join(rest)) if is_choice else (None, words)


def option_named(request: Request, typed: str) -> Option | None:
    word = typed.strip(" ,.:;!").casefold()
    names = (word, _SAME_VERDICT.get(word))
    return next((each for each in request.options if each.id in names or each.label.casefold() == word), None)


def notice_of(request: Request, wakes: str | None) -> MessagePosted:
    if request.status == "pending":
        # Not in the thread, where the person may not look.
        about = f" about {request.task}" if request.task else ""
        content = f"@{request.agent} waits for you{about}. {request.how_to_answer}"
        quoted = f"\n\n{as_quote(request.question)}" if request.thread_id else ""
        return notice(request.channel, None, content + quoted, kind="request")
    if request.status == "canceled":
        return notice(request.channel, request.thread_id, f"{request.id} was canceled.", kind="request")
    who = "The owner" if request.settled_by == OWNER else named(request.settled_by)
    content = f"{who} answered {request.id} ({one_line(request.question, 120)}){_answer(request)}"
    return notice(request.channel, request.thread_id, content, *filter(None, [wakes]), kind="request")


def _answer(request: Request) -> str:
    if request.kind == "secret":
        where = f"The task's commands have it as ${request.secret_name}" if request.task else "It is stored"
        return f". {where}, and it is never shown."
    label = next((each.label for each in request.options if each.id == request.choice_id), "")
    return f": {label}\n\n{as_quote(request.custom_text)}".rstrip()


def _check_pending(request: Request) -> None:
    if request.status != "pending":
        raise Conflict(f"{request.id} was {request.status} already, and takes no answer now.")
