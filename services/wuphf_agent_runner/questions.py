"""Other services' questions for a model: a prompt and a schema, with no tools."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from wuphf_bus.bus import Bus
from wuphf_bus.envelope import Recorded
from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import AskModel, ModelAnswer, ModelAsked
from wuphf_domain.text import mend, one_line
from wuphf_providers.provider import NoModel, Provider


class Questions:
    def __init__(self, bus: Bus, provider: Provider, seconds: float) -> None:
        self._bus = bus
        self._provider = provider
        self._seconds = seconds

    async def answer(self, batch: Sequence[Recorded[AskModel]]) -> list[ModelAnswer]:
        return [await self._answer(asked) for asked in batch]

    async def _answer(self, asked: Recorded[AskModel]) -> ModelAnswer:
        try:
            async with asyncio.timeout(self._seconds):
                answer = await self._provider.answer(asked.payload)
        except NoModel as advice:
            return ModelAnswer(waiting_for=str(advice))
        except TimeoutError:
            return ModelAnswer(problem=f"The model took over {self._seconds:g} seconds (WUPHF_TURN_TIMEOUT).")
        # Raising would have the question asked, and paid for, again.
        with suppress(Unavailable):
            spent = ModelAsked(asker=asked.payload.asker, usage=answer.usage)
            await self._bus.append(spent, asked.envelope.effect_by(asked.envelope.actor))
        return answer.model_copy(update={"text": mend(answer.text), "problem": one_line(answer.problem, 600)})
