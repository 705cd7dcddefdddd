"""Other services' questions for a model: a prompt and a schema, with no tools."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from wuphf_agent_runner.limits import rest_provider, say_once, stop_for_spending
from wuphf_agent_runner.parts import Parts
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.wakefulness import timeout_awake
from wuphf_domain.answers.context import tokens_in
from wuphf_domain.answers.reasoning import ASKER as LOOKUP
from wuphf_domain.bridges.links import LINKS_SUBJECT, LinksChanged
from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import AskModel, ModelAnswer, ModelAsked
from wuphf_domain.office.own_shells import why_not_in_the_background
from wuphf_domain.office.roster import EVERYONE
from wuphf_domain.office.spending import Share, Usage
from wuphf_domain.office.stops import Stop
from wuphf_domain.sharing.guests import GUESTS_SUBJECT, GuestsChanged
from wuphf_domain.text import mend, one_line
from wuphf_domain.upkeep.prose import ASKER as UPKEEP
from wuphf_providers import choose
from wuphf_providers.provider import NoModel, UsageLimit


async def answer_all(parts: Parts, batch: Sequence[Recorded[AskModel]]) -> list[ModelAnswer]:
    return [
        await _answer(parts, asked.payload, asked.envelope.effect_by(asked.envelope.actor)) for asked in batch
    ]


async def _answer(parts: Parts, question: AskModel, origin: Origin) -> ModelAnswer:
    config, switches = await asyncio.gather(parts.config.current(), parts.aggregates.controls())
    runtime = config.background_runtime
    if (why := why_not_in_the_background(config)) and await _has_let_outsiders_in(parts):
        return ModelAnswer(waiting_for=why)
    # Someone waits for these, so a large ingest must not use up their budget.
    is_background = question.asker not in (LOOKUP, UPKEEP)
    if runtime.kind != "none":
        share: Share = "background" if is_background else "daily"
        if stop := await stop_for_spending(parts, config, switches, EVERYONE, runtime.kind, share):
            return await _held(parts, stop, origin)
    try:
        provider = await asyncio.to_thread(choose, runtime)
        async with timeout_awake(config.turn_timeout):
            answer = await provider.answer(question)
    except NoModel as advice:
        return ModelAnswer(waiting_for=str(advice))
    except UsageLimit as limit:
        return await _held(parts, await rest_provider(parts, config, runtime.kind, limit, origin), origin)
    except TimeoutError:
        # No usage is reported, and it may have been the dearest of calls.
        most = Usage(
            input_tokens=tokens_in(question.instructions + question.data), output_tokens=question.max_tokens
        )
        answer = ModelAnswer(
            problem=f"The model took over {config.turn_timeout:g} seconds (`turn_timeout`).", usage=most
        )
    # Raising would have the question asked, and paid for, again.
    with suppress(Unavailable):
        spent = ModelAsked(asker=question.asker, usage=answer.usage, is_background=is_background)
        parts.spent_through = await parts.bus.append(spent, origin)
    return answer.model_copy(update={"text": mend(answer.text), "problem": one_line(answer.problem, 600)})


async def _has_let_outsiders_in(parts: Parts) -> bool:
    """Ever, since what they have written stays."""
    guests, _ = await parts.aggregates.latest(GUESTS_SUBJECT, GuestsChanged)
    if guests and guests.book.guests:
        return True
    changes = await parts.bus.history(LINKS_SUBJECT, LinksChanged)
    return any(link.channel for change in changes for link in change.payload.links)


async def _held(parts: Parts, stop: Stop, origin: Origin) -> ModelAnswer:
    if stop.kind != "paused" and (room := (await parts.aggregates.roster()).main_room):
        await say_once(parts, stop, room, origin)
    return ModelAnswer(waiting_for=stop.advice)
