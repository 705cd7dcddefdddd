import os

import pytest

from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.office.config import Config
from wuphf_domain.office.runtimes import PROVIDER_KINDS
from wuphf_domain.onboarding.providers import problem_in
from wuphf_providers.detecting import detect

KEYED = Config(anthropic_api_key="dummy-key", ollama_base_url="http://models.example/v1")


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """The only folder on the PATH, in an environment with no key."""
    monkeypatch.setattr(os, "environ", {"PATH": str(tmp_path)})
    return tmp_path


def found(config):
    return {offer.kind for offer in detect(config).providers if offer.is_detected}


def test_a_provider_is_found_by_its_command_its_key_or_its_address(programs):
    assert found(Config()) == set()

    (programs / "codex").touch(0o755)

    assert found(KEYED) == {"codex", "anthropic", "ollama"}


@pytest.mark.usefixtures("programs")
def test_every_provider_is_offered_and_no_key_is_shown():
    offers = detect(KEYED)

    assert {offer.kind for offer in offers.providers} == set(PROVIDER_KINDS) - {"none"}
    assert {offer.kind for offer in offers.providers if offer.has_key} == {"claude-code", "anthropic"}
    assert "dummy-key" not in offers.model_dump_json()


@pytest.mark.parametrize(
    ("answer", "problem"),
    [
        (ModelAnswer(text="Yes"), None),
        (ModelAnswer(is_cut_short=True), None),
        (ModelAnswer(text=" "), "The model's answer was empty. Check the model's name, or try another."),
        (ModelAnswer(problem="Wrong key: dummy-key"), "Wrong key: [your key]"),
    ],
)
def test_what_a_trial_makes_of_an_answer(answer, problem):
    assert problem_in(answer, KEYED.runtime("anthropic")) == problem
