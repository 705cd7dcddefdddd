"""A message wakes those whom it addresses, and the runners are told."""

from functools import partial

from wuphf_bus.aggregates import Aggregates
from wuphf_bus.bus import Bus
from wuphf_bus.consumers import Durable, consume, singly
from wuphf_bus.envelope import Recorded
from wuphf_domain.ids import derive_id
from wuphf_domain.office.desk import TurnDue, Wake, wake_agent
from wuphf_domain.office.messages import MessagePosted, question_to_look_up
from wuphf_domain.office.remembering import is_command
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.office.wake import who_wakes

# In strict order, because a desk knows a message that comes again by its sequence alone.
WAKES = Durable("waker", "office.chat.*", MessagePosted, strict_order=True)


async def wake_agents(bus: Bus, aggregates: Aggregates, *, collaborative: bool) -> None:
    async def on_message(event: Recorded[MessagePosted]) -> None:
        if is_command(event.payload) or question_to_look_up(event.payload) is not None:
            return
        origin = event.envelope.effect_by(SYSTEM)
        woken = who_wakes(event.payload, await aggregates.roster(), collaborative=collaborative)
        for agent, reason in woken.items():
            wake = Wake(
                channel=event.payload.channel,
                reason=reason,
                first_message=event.sequence,
                last_message=event.sequence,
                correlation_id=event.envelope.correlationid,
            )
            desk, _ = await aggregates.change_desk(agent, partial(wake_agent, wake=wake), lambda _: origin)
            if desk.waiting:
                # However many messages pile up at one desk, the queue holds one item for them.
                oldest = min(waiting.first_message for waiting in desk.waiting)
                await bus.append(TurnDue(agent=agent), origin, once=derive_id("due", agent, oldest))

    await consume(bus, WAKES, singly(on_message))
