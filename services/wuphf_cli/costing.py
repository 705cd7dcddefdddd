"""`wuphf benchmark`: the same kind of question again and again in one DM, and then none."""

import os
import time
from itertools import cycle, islice

from wuphf_cli.choices import Provider, last_config
from wuphf_cli.home import Home
from wuphf_cli.patience import persistently
from wuphf_cli.throwaway import throwaway_office
from wuphf_client import OfficeClient
from wuphf_config.document import ConfigFile
from wuphf_domain.errors import OfficeError
from wuphf_domain.office.desk import Ending
from wuphf_domain.office.spending import Usage

_SUBJECTS = (
    "pricing",
    "hiring",
    "a launch",
    "support",
    "a first sales call",
    "a roadmap",
    "churn",
    "a budget",
)
_COLUMNS = ("turn", "tokens in", "from cache", "tokens out", "cost", "seconds")


def measure(home: Home, provider: Provider | None, turns: int, idle_seconds: int) -> None:
    kind = provider or Provider(last_config(home.path).llm_provider)
    # The models, keys and limits are those of the owner's own office. Nothing here changes them.
    os.environ["WUPHF_CONFIG_PATH"] = str(ConfigFile(home.path).path)
    print(f"{turns} turns on {kind}, in an office of its own.", flush=True)
    with throwaway_office(kind, {}, pack="starter") as (_, client):
        _print(*_COLUMNS)
        for number, subject in enumerate(islice(cycle(_SUBJECTS), turns), start=1):
            started = time.monotonic()
            ending = _ask(client, f"In one sentence, and with no tool: what matters most in {subject}?")
            _print(number, *_cells(ending.usage), f"{time.monotonic() - started:.1f}")
        before = client.usage().total
        _print("all", *_cells(before), "")
        time.sleep(idle_seconds)
        after = client.usage().total
    calls, tokens = after.requests - before.requests, after.total_tokens - before.total_tokens
    print(f"At rest for {idle_seconds} s: {calls} model calls, {tokens:,} tokens.")


def _ask(client: OfficeClient, question: str) -> Ending:
    asked = client.post_message("dm-ceo", question)
    while True:
        for turn in persistently(lambda: client.turns(limit=1)):
            if turn.wake.last_message == asked and (ending := turn.ending) and ending.outcome != "retried":
                if ending.outcome != "done":
                    raise OfficeError(ending.problem)
                return ending
        time.sleep(0.1)


def _cells(usage: Usage) -> tuple[str, ...]:
    share = usage.cache_read_tokens / (usage.tokens_in or 1)
    cost = f"${usage.cost_usd:.4f}" if usage.cost_usd else "not given"
    return f"{usage.tokens_in:,}", f"{share:.0%}", f"{usage.output_tokens:,}", cost


def _print(*cells: object) -> None:
    print("".join(f"{cell:>12}" for cell in cells), flush=True)
