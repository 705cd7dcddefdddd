"""The supervisor of a shared office."""

import os
import signal
import threading
from contextlib import suppress

from wuphf_bus.flags import flags_of
from wuphf_cli.choices import Choices
from wuphf_cli.home import AlreadyRunning, Home
from wuphf_cli.office import run_office, say
from wuphf_cli.ports import free_port
from wuphf_cli.shared.idleness import wait_until_unused
from wuphf_cli.shared.settings import SharedSettings
from wuphf_config.files import write_private


def run(home: Home) -> None:
    settings = SharedSettings.load(home.path)

    def stop_when_unused() -> None:
        wait_until_unused(home, settings.idle_seconds)
        say("Stopping: the office is unused.")
        os.kill(os.getpid(), signal.SIGTERM)

    # Unless the environment names one, that of the home's last office: its text goes to no other model.
    provider = flags_of(home.path).get("llm_provider", "")
    choices = Choices(free_port(), {"pack": settings.shared_pack, "provider": provider})
    run_office(home, choices, threading.Thread(target=stop_when_unused, daemon=True).start, shared=True)


def main() -> None:
    home = Home.at(None)
    try:
        # Of several that are started together, one runs.
        with suppress(AlreadyRunning, KeyboardInterrupt):
            run(home)
    except Exception as error:
        write_private(home.failure_file, str(error))
        raise


if __name__ == "__main__":
    main()
