import json
import re

import pytest

from tests.support.rosters import STARTER, opening
from wuphf_cli.choices import Provider
from wuphf_config.document import ConfigFile
from wuphf_config.pack_files import load_pack, pack_files
from wuphf_domain.errors import Invalid
from wuphf_domain.office.config import Config, Layers, checked, key_named, values_in
from wuphf_domain.office.roster import ModelChoice
from wuphf_domain.office.runtimes import PROVIDER_KINDS

PACK = '[[members]]\nslug = "chef"\nname = "Chef é"\n'


def test_the_five_packs_have_their_members():
    packs = {
        "starter": "eng gtm",
        "founding-team": "pm fe be ai designer cmo cro",
        "coding-team": "fe be qa",
        "lead-gen-agency": "sdr research content",
        "revops": "ops-lead ae sdr analyst",
    }

    assert {name: " ".join(each.slug for each in opening(name).members) for name in packs} == {
        name: f"ceo {members}" for name, members in packs.items()
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_pack_of_ones_own_is_read_however_it_was_saved(tmp_path, encoding):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/Kitchen.TOML").write_bytes(PACK.replace("\n", "\r\n").encode(encoding))

    opened = load_pack(pack_files(tmp_path)["kitchen"]).opening("kitchen")

    assert (opened.lead, opened.members[0].name, opened.channels[0].members) == ("chef", "Chef é", ("chef",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[members]", "not valid TOML"),
        (PACK + 'rolle = "x"', "members.0.rolle"),
        (PACK * 2, "'chef' is used twice"),
        (PACK.replace("chef", "system"), "kept for the office"),
        ('lead = "boss"\n' + PACK, "no member 'boss'"),
        ("", "members"),
    ],
)
def test_a_bad_pack_is_refused_with_its_cause(tmp_path, text, cause):
    (file := tmp_path / "bad.toml").write_text(text)

    with pytest.raises(Invalid, match=re.escape(cause)):
        load_pack(file)


def test_a_config_of_the_go_program_is_understood():
    document = {
        "llm_provider": "Ollama",
        "blueprint": "revops",
        "memory_backend": "",
        "provider_endpoints": {"ollama": {"base_url": "http://box/v1", "model": "m"}},
        "telegram_bot_token": "unknown here",
    }

    config = checked(values_in(document))

    assert (config.pack, config.runtime(config.llm_provider).base_url) == ("revops", "http://box/v1")


def test_a_flag_outranks_the_file_until_that_key_is_changed_and_again_at_the_next_start():
    flags, file = {"llm_provider": "codex"}, {"llm_provider": "ollama"}
    started = Layers().revised("first", file, frozenset())
    changed = started.revised("first", file, frozenset(file))
    layers = (
        started,
        changed,
        changed.revised("first", file, frozenset()),
        changed.revised("next", file, frozenset()),
    )

    assert [each.under(flags, {}).llm_provider for each in layers] == ["codex", "ollama", "ollama", "codex"]


def test_a_change_is_checked_and_typed_and_replaces_the_keys_other_spellings(tmp_path):
    file = ConfigFile(tmp_path)
    file.path.write_text('{"provider": "codex", "provider_endpoints": {"ollama": {"model": "old"}}}')

    with pytest.raises(Invalid, match="daily_budget_usd"):
        file.change({"daily_budget_usd": "nan"})
    file.change({"llm_provider": None, "ollama_model": None, "max_steps": "7", "time_zone": "asia/tokyo"})

    assert json.loads(file.path.read_text())["max_steps"] == 7
    assert file.values() == {"max_steps": 7, "time_zone": "Asia/Tokyo"}


@pytest.mark.parametrize("text", ["{", "[]", '{"max_steps": 0}', '{"provider_endpoints": 1}', "[" * 100_000])
def test_a_bad_file_is_named(tmp_path, text):
    (tmp_path / "config.json").write_text(text)

    with pytest.raises(Invalid, match=r"config\.json"):
        ConfigFile(tmp_path).values()


def test_a_misspelt_key_gets_a_suggestion():
    assert key_named("WUPHF_MAX_STEPS") == "max_steps"
    with pytest.raises(Invalid, match="Is it daily_budget_usd"):
        key_named("daily_budjet_usd")


def test_opus_is_for_a_lead_on_claude_that_has_no_model_of_its_own():
    lead, config = STARTER.members["ceo"], Config(opus_ceo=True, claude_model="haiku", codex_model="gpt")
    own, on_codex = (
        lead.model_copy(update={"provider": ModelChoice(**c)}) for c in ({"model": "m"}, {"kind": "codex"})
    )
    members = ((lead, True), (lead, False), (own, True), (on_codex, True))

    assert [config.runtime_of(each, is_lead=leads).model for each, leads in members] == [
        "opus",
        "haiku",
        "m",
        "gpt",
    ]


def test_a_key_goes_only_to_its_own_provider():
    config = Config(openai_api_key="o", anthropic_api_key="a", openclaw_token="c")

    keys = {kind: key.get_secret_value() for kind in Provider if (key := config.runtime(kind).api_key)}

    assert keys == {"claude-code": "a", "anthropic": "a", "codex": "o", "openclaw-http": "c"}
    assert tuple(Provider) == PROVIDER_KINDS
