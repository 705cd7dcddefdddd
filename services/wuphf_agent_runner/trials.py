"""Finding providers and trying one. Only a runner has the PATH and the logins with which turns run."""

import asyncio
import time
from contextlib import suppress

from wuphf_agent_runner.parts import Parts
from wuphf_bus.envelope import Origin
from wuphf_domain.errors import Unavailable
from wuphf_domain.memory.models import ModelAnswer, ModelAsked
from wuphf_domain.office.roster import OWNER
from wuphf_domain.onboarding.providers import (
    TRIAL_QUESTION,
    TRIAL_SECONDS,
    DetectProviders,
    ProviderOffers,
    Trial,
    TryProvider,
    problem_in,
)
from wuphf_providers import choose
from wuphf_providers.detecting import detect
from wuphf_providers.provider import NoModel, UsageLimit


async def detect_providers(parts: Parts, _: DetectProviders) -> ProviderOffers:
    return await asyncio.to_thread(detect, await parts.config.current())


async def try_provider(parts: Parts, asked: TryProvider) -> Trial:
    """Whatever the pause and the budgets say: the owner has asked for just this question."""
    runtime = (await parts.config.current()).runtime(asked.kind)
    provider, started = await asyncio.to_thread(choose, runtime), time.monotonic()
    try:
        async with asyncio.timeout(TRIAL_SECONDS):
            answer = await provider.answer(TRIAL_QUESTION)
    except (NoModel, UsageLimit) as advice:
        answer = ModelAnswer(problem=str(advice))
    except TimeoutError:
        answer = ModelAnswer(
            problem=f"No answer came within {TRIAL_SECONDS} seconds. A local model may still be loading, "
            "so test again, or try a smaller one."
        )
    else:
        with suppress(Unavailable):
            spent = ModelAsked(asker=TRIAL_QUESTION.asker, usage=answer.usage, is_background=False)
            parts.spent_through = await parts.bus.append(spent, Origin(OWNER))
    return Trial(kind=asked.kind, problem=problem_in(answer, runtime), seconds=time.monotonic() - started)
