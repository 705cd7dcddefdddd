"""The routes of actions in outside apps."""

from collections.abc import Sequence

from wuphf_client.calls import Call, get, post, segment
from wuphf_client.connection import Endpoint
from wuphf_domain.actions.automations import Automations
from wuphf_domain.actions.calls import Account, ActionCall, Knowledge, Operation
from wuphf_domain.actions.previews import ArgumentEdit, Execution, ShownAction


class ActionCalls:
    @Endpoint
    def accounts(self) -> Call[list[Account]]:
        return get("/actions/connections").giving(list[Account], at="connections")

    @Endpoint
    def search_operations(self, platform: str, query: str) -> Call[list[Operation]]:
        return get("/actions/search", {"platform": platform, "q": query}).giving(
            list[Operation], at="operations"
        )

    @Endpoint
    def operation(self, platform: str, action_id: str) -> Call[Knowledge]:
        return get("/actions/knowledge", {"platform": platform, "action_id": action_id}).giving(Knowledge)

    @Endpoint
    def event_types(self, platform: str) -> Call[dict[str, object]]:
        """By name, what each needs as a trigger's config."""
        return get("/actions/event-types", {"platform": platform}).giving(dict[str, object], at="event_types")

    @Endpoint
    def automations(self) -> Call[Automations]:
        return get("/actions/automations").giving(Automations)

    @Endpoint
    def execute(self, call: ActionCall, *, dry_run: bool = False, key: str | None = None) -> Call[Execution]:
        return (
            post("/actions", call.model_dump() | {"dry_run": dry_run}, key).giving(Execution).however_long()
        )

    @Endpoint
    def actions(self, *, include_done: bool = False, limit: int = 200) -> Call[list[ShownAction]]:
        query = {"include_done": include_done, "limit": limit}
        return get("/actions", query).giving(list[ShownAction], at="actions")

    @Endpoint
    def action(self, action_id: str) -> Call[ShownAction]:
        return get(f"/actions/{segment(action_id)}").giving(ShownAction, at="action")

    @Endpoint
    def edit_action(
        self, action_id: str, version: int, edits: Sequence[ArgumentEdit], *, key: str | None = None
    ) -> Call[ShownAction]:
        return _decide(action_id, "edit", key, version=version, edits=[each.model_dump() for each in edits])

    @Endpoint
    def approve_action(self, action_id: str, version: int, *, key: str | None = None) -> Call[ShownAction]:
        return _decide(action_id, "approve", key, version=version)

    @Endpoint
    def reject_action(self, action_id: str, remark: str = "", *, key: str | None = None) -> Call[ShownAction]:
        return _decide(action_id, "reject", key, remark=remark)

    @Endpoint
    def acknowledge_action(self, action_id: str) -> Call[ShownAction]:
        return _decide(action_id, "acknowledge", None)


def _decide(action_id: str, verb: str, key: str | None, **body: object) -> Call[ShownAction]:
    return post(f"/actions/{segment(action_id)}/{verb}", body, key).giving(ShownAction, at="action")
