"""What the office adds to a turn on each provider, with a scripted model, and what it costs at rest."""

import shutil
import time

import psutil

from tests.benchmarks.harness import private_office, spread
from tests.support.scripted_model import Say, scripted_model
from tests.support.waiting import wait_for

HTTP_KINDS = ("ollama", "openclaw-http", "hermes-agent", "anthropic")
CLIS = {"claude-code": "claude", "codex": "codex", "opencode": "opencode"}
HTTP_TURNS, CLI_TURNS, REST_SECONDS = 60, 10, 20


def main():
    with scripted_model() as model:
        environment = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
        for kind in ("OLLAMA", "OPENCLAW_HTTP", "HERMES_AGENT", "CODEX", "OPENCODE"):
            endpoint = {"BASE_URL": f"{model.url}/v1", "API_KEY": "dummy", "MODEL": "scripted"}
            environment |= {f"WUPHF_{kind}_{part}": value for part, value in endpoint.items()}
        environment["WUPHF_CODEX_MODEL"] = "gpt-6.2-sol"
        with private_office("--provider", "ollama", environment=environment) as office:
            for kind in HTTP_KINDS:
                report_turns(office, model, kind, HTTP_TURNS)
                if kind == "ollama":
                    report_rest(psutil.Process(office.process.pid))
            for kind in (kind for kind, program in CLIS.items() if shutil.which(program)):
                report_turns(office, model, kind, CLI_TURNS)


def report_turns(office, model, kind, turns):
    office.post("/config", llm_provider=kind)
    office.ask("dm-ceo", "/clear")
    waits, sizes = [], []
    for number in range(turns):
        model.will(Say("An answer of a usual length. " * 10))
        started = time.perf_counter()
        office.say("dm-ceo", f"Question {number}, of a usual length. " * 10)
        # Asking whether the office is idle would compete with the turn for the processor.
        wait_for(lambda: model.requests, "request")
        office.settle()
        waits.append(model.requests[0].at - started)
        sizes.append(model.requests[0].size)
    print(f"{kind}: {spread(waits)}; bytes in turn 1, 10 and the last: {sizes[0]}, {sizes[9]}, {sizes[-1]}")


def report_rest(supervisor):
    processes = [supervisor, *supervisor.children(recursive=True)]

    def busy_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in processes if process.is_running())

    before = busy_seconds()
    time.sleep(REST_SECONDS)
    share = (busy_seconds() - before) / REST_SECONDS
    # Proportional, so that what Postgres's processes share is counted once. Only Linux reports it.
    memory = sum(process.memory_full_info().pss for process in processes if process.is_running())
    print(f"At rest: {share:.0%} of one core, {memory / 2**20:.0f} MiB")


if __name__ == "__main__":
    main()
