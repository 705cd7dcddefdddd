"""Actions for the tests of their rules."""

from datetime import UTC, datetime

from wuphf_domain.actions.calls import Account, ActionCall, Operation, checked_step
from wuphf_domain.actions.proposals import Action

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)
GMAIL = Account(platform="gmail", key="ca_1", name="ana@example.com")


def step(title="Send Email", *, method="", path="", tags=(), required=(), action_id="GMAIL_X", **arguments):
    named = {"platform": "gmail", "action_id": action_id}
    operation = Operation(**named, title=title, method=method, path=path, tags=tags, required=required)
    return checked_step(ActionCall(**named, **arguments), operation, GMAIL)


def action(*steps, **fields):
    usual = {
        "id": "action-5",
        "provider": "one",
        "title": "Send Email",
        "proposed_by": "gtm",
        "channel": "general",
    }
    return Action(
        **usual | fields, steps=steps or (step(data={"to": "bo@example.com"}),), chain="c", created_at=NOON
    )
