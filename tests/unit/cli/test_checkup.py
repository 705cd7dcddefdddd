import socket
from datetime import UTC, datetime

import pytest

from wuphf_cli.checkup import examine, health_findings
from wuphf_cli.credentials import provide_office_secrets
from wuphf_cli.home import Home
from wuphf_cli.ports import free_port
from wuphf_domain.connections import Connection
from wuphf_domain.operations import Health


@pytest.fixture
def home(tmp_path, monkeypatch) -> Home:
    """The home of an office that has been stopped."""
    monkeypatch.setenv("WUPHF_PROVIDER", "none")
    monkeypatch.setattr("wuphf_cli.checkup.LEAST_FREE_BYTES", 0)
    home = Home.at(tmp_path)
    provide_office_secrets(home)
    home.write_settings({"web_port": str(free_port())})
    return home


def wrong(findings) -> dict[str, str]:
    return {finding.subject: finding.text for finding in findings if finding.wrong}


def test_stopped_office_is_not_a_fault(home):
    assert wrong(examine(home)) == {}


def test_missing_programs_are_each_named(home, monkeypatch):
    monkeypatch.setenv("PATH", str(home.path))
    monkeypatch.setenv("WUPHF_PROVIDER", "claude-code")

    faults = wrong(examine(home))

    assert "install it" in faults["git"]
    assert "not installed" in faults["model"]


def test_token_that_others_can_read_comes_with_the_command_to_mend_it(home):
    home.token_file.chmod(0o644)

    assert f"chmod 600 {home.token_file}" in wrong(examine(home))["token"]


def test_port_that_another_program_took_is_named(home):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        home.write_settings({"web_port": str(port)})

        assert f"Port {port} is taken" in wrong(examine(home))["office"]


def test_part_that_is_down_points_to_its_log_and_dead_letters_to_their_list(home):
    home.logs.mkdir()
    (home.logs / "postgres.log").touch()
    health = Health(idle=False, lag={}, down={"postgres": "Postgres is not answering."}, dead_letters=2)

    faults = wrong(health_findings(home, health))

    assert str(home.logs / "postgres.log") in faults["postgres"]
    assert "wuphf dlq list" in faults["dead letters"]


def test_an_outside_service_is_wrong_only_if_it_waits_for_the_owner(home):
    connections = [
        Connection(name=name, state=state, detail="Its cause.", since=datetime.now(UTC))
        for name, state in {"telegram": "refused", "one": "retrying", "share": "up"}.items()
    ]
    health = Health(idle=True, lag={}, down={}, dead_letters=0, connections=connections)

    assert wrong(health_findings(home, health)) == {"telegram": "Refused. Its cause."}
