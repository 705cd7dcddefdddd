"""Workflows and triggers. They are made through operations of the office's own, approved like any other."""

import json
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any, ClassVar

from pydantic import ConfigDict, Field

from wuphf_domain.actions.calls import (
    OFFICE,
    ActionCall,
    Arguments,
    Key,
    Knowledge,
    Operation,
    Platform,
    Provider,
)
from wuphf_domain.errors import Conflict, Invalid, NotFound, validated
from wuphf_domain.limits import check_size
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import Slug, Text, one_line

AUTOMATIONS_SUBJECT = "office.automations"
MOST_STEPS = 10
# With the size of each, all of them fit one event.
MOST_OF_A_KIND = 20
_DEFINITION_BYTES = 16_000
_INPUT = re.compile(r"\{\{\s*inputs\.([\w-]+)\s*\}\}")


class OwnOperation(Value):
    """Its fields are the call's data, and its docstring is what a model is told of it."""

    model_config = ConfigDict(extra="forbid")
    TITLE: ClassVar[str]

    name: Slug


class Workflow(OwnOperation):
    """Save calls to be run in order, or replace them. {{inputs.NAME}} in a value stands for an input.
    No step can use an earlier one's reply, since the owner approves the exact arguments of each run."""

    TITLE = "Save a workflow"

    description: Text = Field(default="", max_length=300)
    steps: tuple[ActionCall, ...] = Field(min_length=1, max_length=MOST_STEPS)

    @property
    def inputs(self) -> list[str]:
        return sorted(set(_INPUT.findall(self.model_dump_json(include={"steps"}))))


class RunWorkflow(OwnOperation):
    """Run a saved workflow. It stops at the first step that fails."""

    TITLE = "Run a workflow"

    inputs: Arguments = Field(default_factory=dict)


class DeleteWorkflow(OwnOperation):
    """Delete a saved workflow."""

    TITLE = "Delete a workflow"


class NewTrigger(OwnOperation):
    """Have an app's events posted in a channel, where each wakes an agent.
    Search a platform with the query "triggers" for its event types, or run `wuphf action events`."""

    TITLE = "Make a trigger"

    platform: Platform
    event_type: Key
    connection_key: Key | None = None
    config: Arguments = Field(default_factory=dict, description="What the event type needs")
    channel: Slug
    agent: Slug
    instructions: Text = Field(default="", max_length=1000, description="What to do with each event")


class DeleteTrigger(OwnOperation):
    """Delete a trigger, also at the provider."""

    TITLE = "Delete a trigger"


OWN_OPERATIONS: dict[str, type[OwnOperation]] = {
    "workflow_create": Workflow,
    "workflow_execute": RunWorkflow,
    "workflow_delete": DeleteWorkflow,
    "relay_create": NewTrigger,
    "relay_delete": DeleteTrigger,
}


class Trigger(NewTrigger):
    provider: Provider
    remote_id: str
    # What its events are known by among all of the provider's.
    source_id: str
    since: datetime


class Automations(Value):
    workflows: tuple[Workflow, ...] = ()
    triggers: tuple[Trigger, ...] = ()

    def workflow(self, name: str) -> Workflow:
        if found := next((each for each in self.workflows if each.name == name), None):
            return found
        raise NotFound(f"There is no workflow '{name}'. Saved: {_names(self.workflows)}.")

    def trigger(self, name: str) -> Trigger:
        if found := next((each for each in self.triggers if each.name == name), None):
            return found
        raise NotFound(f"There is no trigger '{name}'. Made: {_names(self.triggers)}.")

    def check(self, wish: OwnOperation) -> None:
        """When it is proposed, and again when it is carried out."""
        if isinstance(wish, Workflow | NewTrigger):
            check_size("The definition", len(wish.model_dump_json().encode()), _DEFINITION_BYTES)
            others = self.workflows if isinstance(wish, Workflow) else self.triggers
            if sum(each.name != wish.name for each in others) >= MOST_OF_A_KIND:
                raise Conflict(f"There are {MOST_OF_A_KIND} already, which is the limit. Delete one first.")
        match wish:
            case Workflow() if any(step.platform == OFFICE for step in wish.steps):
                raise Invalid("A workflow's steps are calls of outside apps.")
            case NewTrigger():
                for each in self.triggers:
                    if each.name == wish.name or _listens_to(each) == _listens_to(wish):
                        raise Conflict(f"The trigger '{each.name}' has that name, or hears those events.")
            case DeleteWorkflow() | RunWorkflow():
                self.workflow(wish.name)
            case DeleteTrigger():
                self.trigger(wish.name)

    def with_workflow(self, name: str, workflow: Workflow | None) -> "Automations":
        others = (each for each in self.workflows if each.name != name)
        return self.model_copy(update={"workflows": (*others, *filter(None, [workflow]))})

    def with_trigger(self, name: str, trigger: Trigger | None) -> "Automations":
        others = (each for each in self.triggers if each.name != name)
        return self.model_copy(update={"triggers": (*others, *filter(None, [trigger]))})


class AutomationsChanged(Payload):
    TYPE = "wuphf.automations.changed.v1"

    automations: Automations

    @property
    def subject(self) -> str:
        return AUTOMATIONS_SUBJECT

    def describe(self) -> str:
        return (
            f"workflows: {_names(self.automations.workflows)}; triggers: {_names(self.automations.triggers)}"
        )


def own_operation(action_id: str) -> Operation:
    if action_id not in OWN_OPERATIONS:
        raise NotFound(f"{OFFICE} has no '{one_line(action_id, 64)}', but {', '.join(OWN_OPERATIONS)}.")
    return Operation(
        platform=OFFICE, action_id=action_id, title=OWN_OPERATIONS[action_id].TITLE, needs_account=False
    )


def own_knowledge(action_id: str) -> Knowledge:
    operation = own_operation(action_id)
    return Knowledge(operation=operation, text=json.dumps(OWN_OPERATIONS[action_id].model_json_schema()))


def wish_in(call: ActionCall) -> OwnOperation:
    return validated(OWN_OPERATIONS[own_operation(call.action_id).action_id], call.data)


def is_deletion(call: ActionCall) -> bool:
    return call.platform == OFFICE and OWN_OPERATIONS.get(call.action_id) in (DeleteWorkflow, DeleteTrigger)


def calls_of(workflow: Workflow, inputs: Mapping[str, Any]) -> list[ActionCall]:
    """An input that is all of a value keeps its type. What an input holds is not filled in again."""
    if sorted(inputs) != workflow.inputs:
        raise Invalid(
            f"The workflow '{workflow.name}' takes these inputs: {', '.join(workflow.inputs) or 'none'}."
        )

    def as_text(found: re.Match[str]) -> str:
        value = inputs[found[1]]
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def filled(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: filled(each) for name, each in value.items()}
        if isinstance(value, list):
            return [filled(each) for each in value]
        if not isinstance(value, str):
            return value
        return inputs[whole[1]] if (whole := _INPUT.fullmatch(value)) else _INPUT.sub(as_text, value)

    return [validated(ActionCall, filled(step.model_dump())) for step in workflow.steps]


def _listens_to(trigger: NewTrigger) -> tuple[object, ...]:
    return trigger.connection_key, trigger.event_type, trigger.config


def _names(named: tuple[OwnOperation, ...]) -> str:
    return ", ".join(each.name for each in named) or "none"
