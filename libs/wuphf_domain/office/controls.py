"""What is switched off for now: by the owner, or by a provider's usage limit."""

from collections.abc import Collection
from datetime import datetime, timedelta

from pydantic import Field

from wuphf_domain.office.roster import EVERYONE
from wuphf_domain.payloads import Payload, Value

CONTROLS_SUBJECT = "office.controls"

_SHORTEST_REST, _FIRST_REST, _LONGEST_GUESS = timedelta(seconds=1), timedelta(minutes=1), timedelta(hours=1)


class Rest(Value):
    # When the provider first refused. It stays the same while one refusal follows another.
    since: datetime
    until: datetime
    reason: str


class Controls(Value):
    # By agent, or `all`: the command that paused it.
    paused: dict[str, str] = Field(default_factory=dict)
    # By provider.
    resting: dict[str, Rest] = Field(default_factory=dict)

    @property
    def pause_notice(self) -> str:
        return f"Paused: {', '.join(self.paused)}. `/resume` goes on."

    def pause_of(self, agent: str) -> str | None:
        return self.paused.get(EVERYONE) or self.paused.get(agent)

    def rest_of(self, provider: str, now: datetime) -> Rest | None:
        found = self.resting.get(provider)
        return found if found and now < found.until else None


class ControlsChanged(Payload):
    TYPE = "wuphf.controls.changed.v1"

    controls: Controls
    change: str

    @property
    def subject(self) -> str:
        return CONTROLS_SUBJECT

    def describe(self) -> str:
        return self.change


def pause(controls: Controls, who: str, command_id: str) -> ControlsChanged | None:
    if who in controls.paused:
        return None
    paused = controls.model_copy(update={"paused": controls.paused | {who: command_id}})
    return ControlsChanged(controls=paused, change=f"paused {who}")


def resume(controls: Controls, who: str, members: Collection[str]) -> ControlsChanged | None:
    """Resuming everyone also tries the providers again: the owner may have added credit."""
    resumed = Controls()
    if who != EVERYONE:
        paused = {slug: pause for slug in members if slug != who and (pause := controls.pause_of(slug))}
        resumed = controls.model_copy(update={"paused": paused})
    return None if resumed == controls else ControlsChanged(controls=resumed, change=f"resumed {who}")


def rest(
    controls: Controls, provider: str, reason: str, resets_at: datetime | None, now: datetime
) -> ControlsChanged | None:
    """If the provider names no time, each further refusal doubles the wait."""
    if controls.rest_of(provider, now):
        return None
    last = controls.resting.get(provider)
    since = last.since if last and now - last.until < 2 * _FIRST_REST else now
    guess = now + min(max(now - since, _FIRST_REST), _LONGEST_GUESS)
    until = max(resets_at or guess, now + _SHORTEST_REST)
    resting = controls.resting | {provider: Rest(since=since, until=until, reason=reason)}
    return ControlsChanged(
        controls=controls.model_copy(update={"resting": resting}),
        change=f"{provider} is at its usage limit until {until:%Y-%m-%d %H:%M %Z}",
    )
