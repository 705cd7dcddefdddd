"""Outside apps. Workflows and triggers are found by searching, so no turn pays for their schemas."""

from pydantic import Field

from wuphf_broker.actions import outside, proposing
from wuphf_broker.actions.records import find_action, read_automations
from wuphf_broker.mcp.tool import Call, Result, Tool, part_of
from wuphf_domain.actions.calls import OFFICE, ActionCall, Key, Platform
from wuphf_domain.actions.telling import action_in_full, action_line, for_outsiders, step_in_full
from wuphf_domain.errors import Forbidden, Invalid
from wuphf_domain.memory.models import as_data
from wuphf_domain.office import steps
from wuphf_domain.office.trust import least
from wuphf_domain.text import Text
from wuphf_domain.work.subjects import numbered

_TRIGGER_WORDS = ("trigger", "triggers", "relay", "relays")


class ActionSearch(Tool):
    """With no arguments, list the connected apps (mail, CRM...), workflows and triggers. With platform and \
query, find actions. With platform and action_id, read how to call one."""

    NAME = steps.ACTION_SEARCH

    platform: Platform | None = None
    query: Text = Field(default="", max_length=500)
    action_id: Key | None = None
    part: int = Field(default=1, ge=1)

    async def run(self, call: Call) -> Result:
        summary, whole = await self._look(call)
        text, parts = part_of(whole, self.part, "It")
        more = f"\n(Part {self.part} of {parts}.)" if parts > 1 else ""
        return Result(text + more, summary, is_from_outside=True)

    async def _look(self, call: Call) -> tuple[str, str]:
        parts, platform = call.parts, self.platform
        if self.action_id and self.action_id.startswith("action-") and numbered("action", self.action_id):
            return f"read {self.action_id}", await _own_action(call, self.action_id)
        if not platform:
            if self.action_id:
                raise Invalid("Give the action's platform too.")
            return "listed the connected apps", await _overview(call)
        if self.action_id:
            known = await outside.knowledge(parts, platform, self.action_id)
            told = known.operation.model_dump(include={"title", "method", "path"}, exclude_defaults=True)
            return f"read about {known.operation.title}", as_data(told | {"docs": known.text})
        if self.query.strip().lower() in _TRIGGER_WORDS and platform != OFFICE:
            types = await outside.event_types(parts, platform)
            return f"listed {platform}'s event types", as_data({"event_types_and_their_config": types})
        if not self.query.strip() and platform != OFFICE:
            raise Invalid("Give a query that says what you want to do, such as 'send an email'.")
        found = await outside.search(parts, platform, self.query)
        lines = [as_data({"action_id": each.action_id, "title": each.title}) for each in found]
        return f"searched {platform} for '{self.query}'", "\n".join(
            lines
        ) or "Nothing found. Try other words."


class ActionExecute(Tool, ActionCall):
    """Call an app's action, once you have read how. A read is answered at once. Anything else is put to \
the owner, so do not ask first; then end your turn, and its outcome wakes you."""

    NAME = steps.ACTION_EXECUTE

    why: Text = Field(default="", max_length=1000, description="One sentence for the owner")
    dry_run: bool = Field(default=False, description="Only check and show it")

    async def run(self, call: Call) -> Result:
        asked = ActionCall(**self.model_dump(exclude={"why", "dry_run"}))
        done = await proposing.execute(
            call.parts,
            call.origin,
            self.effect_id(call),
            asked,
            why=self.why,
            dry_run=self.dry_run,
            grant=call.grant,
        )
        if action := done.action:
            ending = "" if action.is_over else " End your turn now; its outcome wakes you."
            return Result(
                f"{action_line(action)}.{ending}",
                f"proposed {action.id}: {action.title}",
                posted="here",
                woke_someone=True,
            )
        if done.reply is not None:
            text = as_data({"reply_which_is_outside_text": done.reply})
            return Result(text, f"read: {done.title}", is_from_outside=True)
        previews = done.previews
        if call.grant.is_for_outsider:
            previews = tuple(for_outsiders(each, with_arguments=self.platform != OFFICE) for each in previews)
        verdict = (
            f"Nothing was sent. It would {'wait for approval' if done.needs_approval else 'run at once'}."
        )
        return Result("\n\n".join([verdict, *map(step_in_full, previews)]), f"tried dry: {done.title}")


async def _overview(call: Call) -> str:
    """An outsider's turn learns what it may ask for, but not whose accounts they are."""
    private = set() if call.grant.is_for_outsider else {"name", "instructions"}
    accounts, made = await outside.list_accounts(call.parts), await read_automations(call.parts)
    overview = {
        "connections": [
            {"connection_key": each.key, **each.model_dump(include={"platform", "is_working", *private})}
            for each in accounts
        ],
        "workflows": [
            {"name": w.name, "description": w.description, "inputs": w.inputs} for w in made.workflows
        ],
        "triggers": [
            each.model_dump(include={"name", "event_type", "channel", *private}) for each in made.triggers
        ],
    }
    return (
        f"{as_data(overview)}\nTo make, run or delete a workflow or a trigger, search the platform {OFFICE}."
    )


async def _own_action(call: Call, typed: str) -> str:
    action, grant = await find_action(call.parts, typed), call.grant
    is_from_here = (action.agent, action.channel) == (grant.agent, grant.turn.wake.channel)
    is_of_this_task = action.task is not None and action.task == grant.task
    if not (is_from_here or is_of_this_task) or least(action.trust, call.origin.trust) != action.trust:
        raise Forbidden(f"{action.id} belongs to another conversation.")
    return as_data(action_in_full(action, is_for_outsider=grant.is_for_outsider))


TOOLS: tuple[type[Tool], ...] = (ActionSearch, ActionExecute)
