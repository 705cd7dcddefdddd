import os
import shutil
import stat

import pytest
from cryptography.fernet import Fernet

from wuphf_cli.credentials import provide_office_secrets
from wuphf_cli.home import Home
from wuphf_cli.supervision.processes import Family, ProcessId
from wuphf_domain.errors import Conflict, Unavailable


@pytest.fixture
def home(tmp_path) -> Home:
    return Home.at(tmp_path / "home")


def mode(path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


def test_secrets_are_generated_once_and_only_their_owner_reads_them(home):
    files = [home.token_file, home.setting_file("secret_key")]
    provide_office_secrets(home)
    first = [file.read_text() for file in files]

    provide_office_secrets(home)

    assert [file.read_text() for file in files] == first
    assert [mode(file) for file in files] == [0o600, 0o600]
    assert [mode(file.parent) for file in files] == [0o700, 0o700]


def test_secret_key_is_a_fernet_key(home):
    provide_office_secrets(home)
    cipher = Fernet(home.setting_file("secret_key").read_text())

    assert cipher.decrypt(cipher.encrypt(b"hush")) == b"hush"


def test_token_that_the_owner_brought_is_kept_and_made_private(home):
    home.path.mkdir()
    home.token_file.write_text("chosen\n")
    home.token_file.chmod(0o644)

    provide_office_secrets(home)
    home.write_settings({"web_port": "8000"})

    assert home.sign_in_link() == "http://localhost:8000/#token=chosen"
    assert mode(home.token_file) == 0o600


def test_home_that_never_ran_has_no_processes_and_no_client(home):
    assert home.processes() == {}
    with pytest.raises(Unavailable, match="wuphf up"):
        home.client()


def test_recorded_pid_that_now_names_another_process_is_not_listed(home):
    me = ProcessId.of(os.getpid())
    earlier_holder = ProcessId(me.pid, me.started - 60)

    home.ledger.write({"broker": Family(me), "nats": Family(earlier_holder)})

    assert home.processes() == {"broker": me.pid}


def test_home_has_one_supervisor_at_a_time(home):
    with home.supervised():
        assert home.has_supervisor()
        with pytest.raises(Conflict, match="already running"), home.supervised():
            pass

    assert not home.has_supervisor()


def test_a_copy_of_a_home_does_not_claim_the_originals_processes(tmp_path):
    Home.at(tmp_path / "home").ledger.write({"broker": Family(ProcessId.of(os.getpid()))})

    shutil.copytree(tmp_path / "home", tmp_path / "copy")
    (tmp_path / "home").rename(tmp_path / "moved")

    assert Home.at(tmp_path / "copy").processes() == {}
    assert Home.at(tmp_path / "moved").processes() == {"broker": os.getpid()}
