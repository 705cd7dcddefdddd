"""`wuphf trace`"""

import json
from collections.abc import Iterator
from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.listening import on_the_bus
from wuphf_cli.options import AsJson
from wuphf_domain.text import one_line

if TYPE_CHECKING:
    from wuphf_bus.causes import Step
    from wuphf_bus.envelope import Envelope

# Agents that answer one another make a chain as deep as their talk is long.
_DEEPEST = 20


def trace(
    typed: Annotated[
        str,
        typer.Argument(metavar="ID", help="A message's number, or the id of a turn, commit, event or chain."),
    ],
    home: HomeOption = None,
    as_json: AsJson = False,
) -> None:
    """Show what led to something and what came of it, as a tree with timings."""
    from wuphf_bus.chains import find_chain

    chain, meant = on_the_bus(Home.at(home), "trace", lambda bus: find_chain(bus, typed.strip()))
    steps = list(chain.in_order())
    if as_json:
        print(
            json.dumps({"correlation_id": meant.correlationid, "steps": [_as_json(*each) for each in steps]})
        )
    else:
        print("\n".join(_lines(steps, meant)))


def _as_json(depth: int, step: "Step") -> dict[str, object]:
    return {
        "depth": depth,
        "cause": step.cause and step.cause.event.envelope.id,
        "seconds_after_cause": step.cause and _after_cause(step).total_seconds(),
        "event": step.event.envelope.model_dump(mode="json"),
    }


def _lines(steps: list[tuple[int, "Step"]], meant: "Envelope") -> Iterator[str]:
    times = [step.event.envelope.time for _, step in steps]
    start = min(times, default=meant.time)
    yield (
        f"Chain {one_line(meant.correlationid, 64)}, from {start.astimezone():%Y-%m-%d %H:%M:%S}, "
        f"over {_briefly(max(times, default=start) - start)}"
    )
    yield f"  {'at':>8} {'after':>8}  id"
    # For each level above, whether more effects are to come there.
    goes_on: list[bool] = []
    for depth, step in steps:
        event, branches, after = step.event.envelope, "", ""
        if step.cause:
            goes_on[depth - 1 :] = [step is not step.cause.effects[-1]]
            *above, has_next = goes_on[-_DEEPEST:]
            branches = "".join("│ " if more else "  " for more in above) + ("├ " if has_next else "└ ")
            after = f"+{_briefly(_after_cause(step))}"
        told = one_line(f"{event.actor} {event.data.describe()}", 200)
        yield (
            f"{'>' if event.id == meant.id else ' '} {_briefly(event.time - start):>8} {after:>8}  "
            f"{one_line(event.id[:8]):<8}  {branches}{told}"
        )


def _after_cause(step: "Step") -> timedelta:
    return max(step.event.envelope.time - (step.cause or step).event.envelope.time, timedelta())


def _briefly(span: timedelta) -> str:
    seconds = span.total_seconds()
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    size, unit = next(
        each for each in ((86400, "d"), (3600, "h"), (60, "min"), (1, "s")) if seconds >= each[0]
    )
    return f"{seconds / size:.1f} {unit}"
