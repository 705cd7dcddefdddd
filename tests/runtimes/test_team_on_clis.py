"""A whole office on each real CLI, with a new HOME and dummy keys, against a scripted model on loopback."""

import json

import pytest

from tests.support.office import running_office
from tests.support.repositories import commit_by_hand, git
from tests.support.scripted_model import Say, Use, offered, scripted_model

# At three bytes a token, which is more tokens than any of these models needs.
DM_BYTES = 3 * 8_000


@pytest.fixture(scope="module")
def model():
    with scripted_model() as server:
        yield server


@pytest.fixture(scope="module")
def office(outside_servers, model, tmp_path_factory):
    settings = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "dummy"}
    for kind, name in {"CODEX": "gpt-6.2-sol", "OPENCODE": "scripted"}.items():
        endpoint = {"BASE_URL": f"{model.url}/v1", "API_KEY": "dummy", "MODEL": name}
        settings |= {f"WUPHF_{kind}_{part}": value for part, value in endpoint.items()}
    home = tmp_path_factory.mktemp("clis") / "home"
    with running_office(home, outside_servers, "--provider", "none", environment=settings) as running:
        yield running


@pytest.fixture(params=["claude-code", "codex", "opencode"])
def member(request, office):
    office.post("/office-members", key=request.param, slug=request.param, provider={"kind": request.param})
    return request.param


def before_the_packet(request):
    """Without the ids that Codex gives its items anew each run, which no model sees."""
    said = [{name: part for name, part in item.items() if name != "id"} for item in request.get("input", ())]
    whole = json.dumps([request.get(part) for part in ("tools", "system", "instructions", "messages")] + said)
    prefix, found, _ = whole.partition("in your DM with the owner")
    assert found
    return prefix.removesuffix("New ").removesuffix("Earlier ")


def test_two_turns_call_a_tool_and_share_their_prefix(office, model, member):
    model.will(*[Use("team_broadcast", content="Here."), Say("Done.")] * 2)

    answers = [office.ask(f"dm-{member}", words) for words in ("Zyx?", "Wvu, at greater length?")]

    first, _, second, _ = model.requests
    assert answers == [[(member, "Here.")]] * 2
    assert before_the_packet(first) == before_the_packet(second)
    assert f"You are @{member}" in before_the_packet(first)
    assert (sum("team_" in name for name in offered(first)), second.size < DM_BYTES) == (4, True)


def test_a_coding_task_ends_in_a_tested_commit(office, model, member, tmp_path):
    commit_by_hand(tmp_path, {"a.txt": "old\n"})
    office.post("/repos", name=member, path=str(tmp_path), test="grep new a.txt")
    office.post("/pause", agent="ceo")
    model.will(
        Use("workspace_shell", command="echo new > a.txt"), Use("team_task", action="complete"), Say("Done.")
    )

    task_id = office.post("/tasks", title="Renew it", owner=member, repo=member)["task"]["id"]
    office.settle()

    evidence = office.get(f"/tasks/{task_id}")["task"]["evidence"]
    assert (evidence["tests"]["status"], git(tmp_path, "show", f"{evidence['branch']}:a.txt")) == (0, "new")
