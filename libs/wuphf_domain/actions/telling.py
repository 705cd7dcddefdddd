"""Actions as text. Others may read a channel, so arguments are shown only to those who decide."""

from collections.abc import Sequence

from wuphf_domain.actions.calls import OFFICE, as_reply
from wuphf_domain.actions.previews import Shown, StepPreview, preview, without_base64
from wuphf_domain.actions.proposals import Action, ActionChanged, Happening
from wuphf_domain.actions.reading import is_pure_read, may_be_a_read
from wuphf_domain.office import steps
from wuphf_domain.office.messages import MessagePosted, as_quote, notice
from wuphf_domain.office.roster import SYSTEM, is_dm, named
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import Source
from wuphf_domain.wiki.paths import ARTIFACTS

_FOLDER = "actions"
_EXCERPT_BYTES = 600


def as_outside_text(text: str) -> str:
    """One line of code in a quote, in which no link, mention or heading comes alive."""
    return f">     {one_line(text, len(text))}"


def action_line(action: Action) -> str:
    return f"{action.id}, from {named(action.proposed_by)}: {action.title} ({action.status})"


def step_in_full(shown: StepPreview) -> str:
    account, target = shown.account and f"({shown.account})", shown.target and f"[{shown.target}]"
    head = " ".join(filter(None, [shown.title, account, target]))
    return "\n".join([head, *map(_part, shown.parts)])


def for_outsiders(shown: StepPreview, *, with_arguments: bool) -> StepPreview:
    """Those of a saved workflow, or of an edit, are the owner's until they have been sent."""
    hidden = {"parts": without_base64(shown)} if with_arguments else {"target": "", "parts": ()}
    return shown.model_copy(update={"account": "", **hidden})


def action_in_full(action: Action, *, is_for_outsider: bool = False) -> str:
    parts = [f"{action_line(action)}, version {action.version}", as_quote(action.why)]
    if action.trust == "outsider":
        parts.append("A guest, a bridged chat or a trigger led to this, not you.")
    parts += _steps_and_replies(action, action.replies, is_for_outsider=is_for_outsider)
    if action.remark:
        parts.append(f"Remark:\n{as_quote(action.remark)}")
    trail = (
        f"{each.at:%Y-%m-%d %H:%M:%SZ} {each.what}, v{each.version}, by {named(each.by)}"
        for each in action.trail
    )
    return "\n\n".join(filter(None, [*parts, "\n".join(trail)]))


def notice_of(
    change: ActionChanged, wakes: str | None, *, keeps_sources: bool = True
) -> MessagePosted | None:
    action = change.action
    about, how = (
        f"{action.id} ({action.title})",
        f"Decide in the inbox, or with `wuphf action show {action.id}`.",
    )
    if change.change == "proposed" and action.agent and action.thread_id:
        # Outside the thread, where the person may not look.
        return notice(action.channel, None, f"{about} waits for approval. {how}", kind="request")
    if change.change == "refused":
        content = f"{about} was refused{_where(action)}, with no effect. It can be approved again. {how}"
        return notice(action.channel, None, f"{content}\n\n{as_outside_text(action.problem)}", kind="request")
    if not change.is_ending:
        return None
    # A turn that is told of a source counts as having read outside text.
    record = f"The record goes to `{ARTIFACTS}{_FOLDER}/`." if keeps_sources and as_source(action) else ""
    content = "\n\n".join(filter(None, [f"{about} {_ending(action)}", *_evidence(action), record]))
    return notice(action.channel, action.thread_id, content, *filter(None, [wakes]), kind="request")


def as_source(action: Action) -> Source | None:
    """What may have changed something. A read is no deed."""
    has_run = action.replies or action.status in ("failed", "unknown")
    if not action.is_over or not has_run or all(map(is_pure_read, action.steps)):
        return None
    people = f"Proposed by {named(action.proposed_by)}, and approved by {_by(action, 'approved')}."
    parts = [f"# {action.title}", f"{action.id} {_ending(action)} {people}"]
    # Guests read sources too.
    parts += (
        ["It was asked for in a DM, so its details are left out."]
        if is_dm(action.channel)
        else _steps_and_replies(action, _shared_replies(action), is_for_outsider=True)
    )
    at = next(each.at for each in reversed(action.trail) if each.what == action.status)
    return Source(source=_FOLDER, text="\n\n".join(parts) + "\n", occurred_at=at, title=action.title)


def _ending(action: Action) -> str:
    match action.status:
        case "done":
            return f"is done{', after an edit' if action.last_by('edited') else ''}."
        case "failed":
            return f"failed{_where(action)}. It may have had some effect."
        case "unknown":
            return f"has an unknown outcome{_where(action)}. It is not tried again: look in the app first."
        case "rejected":
            return f"was rejected by {_by(action, 'rejected')}{_where(action)}."
        case _:
            return f"was canceled with its task{_where(action)}."


def _evidence(action: Action) -> list[str]:
    outside = action.problem or next(reversed(_shared_replies(action)), None) or ""
    told = [as_quote(action.remark), outside and as_outside_text(as_reply(outside, _EXCERPT_BYTES))]
    if action.replies and action.agent and action.steps[0].call.platform != OFFICE:
        told.append(f"`{steps.ACTION_SEARCH}(action_id={action.id})` shows what ran, and the whole reply.")
    return told


def _shared_replies(action: Action) -> list[str | None]:
    """What a read returns may be private, such as an inbox."""
    done = zip(action.steps, action.replies, strict=False)
    return [None if may_be_a_read(step.operation) else reply for step, reply in done]


def _steps_and_replies(action: Action, replies: Sequence[str | None], *, is_for_outsider: bool) -> list[str]:
    parts, sent = [], len(action.replies) + (action.status in ("failed", "unknown"))
    for number, step in enumerate(action.steps):
        shown = preview(step)
        if is_for_outsider:
            shown = for_outsiders(shown, with_arguments=number < sent and step.call.platform != OFFICE)
        parts.append(step_in_full(shown))
        if number < len(replies):
            parts.append(_reply(replies[number]))
        elif number == len(action.replies) and action.problem:
            parts.append(f"What went wrong, which may be outside text:\n\n{as_outside_text(action.problem)}")
        elif action.is_over:
            parts.append("It was not run.")
    return parts


def _reply(text: str | None) -> str:
    if text is None:
        return "Its reply is left out, as that of a read."
    return f"Its reply, which is outside text:\n\n{as_outside_text(text or '(empty)')}"


def _part(part: Shown) -> str:
    """Indented, so that no line of a value can pass for another argument."""
    text = "\n      ".join(part.text.splitlines())
    return f"\n      {text}\n" if part.role == "body" else f"  {part.label}: {text}"


def _where(action: Action) -> str:
    return f" at step {len(action.replies) + 1} of {len(action.steps)}" if len(action.steps) > 1 else ""


def _by(action: Action, what: Happening) -> str:
    return named(action.last_by(what) or SYSTEM)
