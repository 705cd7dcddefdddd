"""`/lookup` in chat. The office answers it, and no agent wakes."""

from collections.abc import Sequence
from contextlib import suppress

from wuphf_broker.answering import look_up
from wuphf_broker.chat import LOOKUPS
from wuphf_broker.parts import Parts
from wuphf_bus.consumers import consume
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.service import together
from wuphf_domain.answers.lookup import LookupQuery
from wuphf_domain.answers.telling import in_words
from wuphf_domain.errors import KeyReused
from wuphf_domain.ids import derive_id
from wuphf_domain.limits import QUERY_CHARACTERS
from wuphf_domain.office.messages import MessagePosted, question_to_look_up, split_reply
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.operations import Done
from wuphf_domain.text import composed
from wuphf_domain.wiki.markdown import as_plain_text


async def look_up_when_asked(parts: Parts) -> None:
    async def on_message(event: Recorded[MessagePosted]) -> None:
        if (question := question_to_look_up(event.payload)) is None:
            return
        origin, cause = (
            event.envelope.effect_by(SYSTEM),
            derive_id("lookup", event.envelope.id, event.sequence),
        )
        # An earlier delivery has answered in other words.
        with suppress(KeyReused):
            for number, part in enumerate(split_reply(await _answer(parts, origin, question))):
                await parts.chat.post_quietly(origin, derive_id(cause, number), event.payload.channel, part)

    async def side_by_side(batch: Sequence[Recorded[MessagePosted]]) -> list[Done]:
        """A quick lookup does not wait for one that asks a model."""
        await together(*map(on_message, batch))
        return [Done()] * len(batch)

    await consume(parts.bus, LOOKUPS, side_by_side)


async def _answer(parts: Parts, origin: Origin, question: str) -> str:
    if not 0 < len(composed(question)) <= QUERY_CHARACTERS:
        return f"Put a question of up to {QUERY_CHARACTERS} characters after `/lookup`."
    answer = await look_up(parts, origin, LookupQuery(q=question))
    return f"> {as_plain_text(question)}\n\n{in_words(answer)}"
