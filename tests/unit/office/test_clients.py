import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuphf_config.pack_files import built_in_names
from wuphf_domain.errors import Conflict
from wuphf_domain.office.clients import REMEMBERED_CALLS, Session, check_name, name_from
from wuphf_domain.office.steps import Seen, ToolCalled, known_version


def read(path, version="v1"):
    return ToolCalled(
        agent="a",
        turn_id="s",
        channel="",
        tool="read",
        ok=True,
        summary="",
        path=path,
        seen=Seen(version=version),
    )


@pytest.mark.parametrize(
    ("introduction", "name"),
    [
        ("claude-code", "claude-code"),
        ("Éditeur 2.0", "editeur-2-0"),
        ("CEO", "ceo-client"),
        ("编辑器", "mcp-client"),
    ],
)
def test_a_client_is_named_after_its_introduction(introduction, name):
    assert name_from(introduction, built_in_names()) == name


@given(st.text())
def test_any_introduction_gives_a_name_that_will_do(introduction):
    assert check_name(name := name_from(introduction, built_in_names()), built_in_names()) == name


def test_a_members_name_is_not_free():
    with pytest.raises(Conflict):
        check_name("designer", members=["designer"])


def test_a_long_session_forgets_its_oldest_reads():
    session = Session()
    for number in range(REMEMBERED_CALLS + 1):
        session = session.after(str(number), read(f"team/{number}.md"))

    calls = session.before("next")

    assert len(calls) == REMEMBERED_CALLS
    assert (known_version(calls, "team/0.md"), known_version(calls, "team/1.md")) == (None, "v1")


def test_a_repeat_finds_what_its_first_try_found():
    first, second = read("team/a.md"), read("team/a.md", "v2")
    session = Session().after("1", first).after("2", second)

    assert session.before("2") == [first]
    assert session.after("2", second) == session
