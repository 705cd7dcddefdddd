"""What the office itself adds to a turn, with a scripted model, and what it costs at rest."""

import json
import time

import psutil

from tests.benchmarks.harness import private_office, seconds_for, spread
from tests.support.scripted_model import Hold, Say, scripted_model

TURNS, REST_SECONDS = 60, 20


def main():
    with scripted_model() as model:
        environment = {"WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1"}
        with private_office("--provider", "ollama", environment=environment) as office:
            waits, sizes = [], []
            for number in range(TURNS):
                model.will(answer := Hold(Say("An answer of a usual length. " * 10)))
                posting = seconds_for(office.say, "dm-ceo", f"Question {number}, of a usual length. " * 10)
                waits.append(posting + seconds_for(answer.reached.wait))
                answer.released.set()
                office.settle()
                sizes.append(len(json.dumps(model.requests[0])))
            print(f"From a message to the model's request: {spread(waits)}")
            print(f"Bytes in the request of every tenth turn: {[sizes[0], *sizes[9::10]]}")
            report_rest(psutil.Process(office.process.pid))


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
