"""The office as one attempt at a turn finds it."""

import asyncio
from dataclasses import dataclass

from wuphf_agent_runner.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.office.config import Config
from wuphf_domain.office.controls import Controls
from wuphf_domain.office.desk import Turn
from wuphf_domain.office.handbook import Handbook
from wuphf_domain.office.roster import Roster
from wuphf_domain.office.runtimes import Runtime
from wuphf_domain.office.toolbox import Post
from wuphf_domain.sharing.sight import for_outsiders


@dataclass(frozen=True)
class Scene:
    turn: Turn
    # The sequence of the event that started it.
    started: int
    post: Post
    roster: Roster
    config: Config
    controls: Controls
    handbook: Handbook

    @property
    def agent(self) -> str:
        return self.post.member.slug

    @property
    def origin(self) -> Origin:
        return origin_of(self.agent, self.turn)

    @property
    def runtime(self) -> Runtime:
        return self.config.runtime_of(self.post.member, is_lead=self.post.is_lead)

    @property
    def is_stale(self) -> bool:
        """The task that woke the agent has moved on while the wake waited."""
        task = self.post.task
        return (
            self.turn.wake.reason == "task"
            and task is not None
            and not task.concerns(self.agent, self.roster.lead)
        )


def origin_of(agent: str, turn: Turn) -> Origin:
    return Origin(agent, turn.wake.correlation_id, turn.id, turn.wake.trust)


async def scene_of(parts: Parts, agent: str, turn: Turn, started: int) -> Scene | None:
    """None if the member or the channel has been removed."""
    stored = parts.aggregates
    roster, config, controls, handbook, task = await asyncio.gather(
        stored.roster(),
        parts.config.current(),
        stored.controls(),
        stored.handbook(),
        stored.task_in(turn.wake.thread),
    )
    member, channel = roster.members.get(agent), roster.channels.get(turn.wake.channel)
    if member is None or channel is None:
        return None
    if task and turn.wake.trust == "outsider":
        task = for_outsiders(task)
    post = Post(member, agent == roster.lead, channel, task, turn.wake.trust)
    return Scene(turn, started, post, roster, config, controls, handbook)
