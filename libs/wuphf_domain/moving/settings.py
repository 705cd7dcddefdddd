"""The original's settings and variables, where it takes values that we do not."""

import re
from collections.abc import Mapping
from typing import Any

from wuphf_domain.errors import Invalid
from wuphf_domain.moving.slugs import as_slug, fits
from wuphf_domain.office.config import THE_LEAD, checked
from wuphf_domain.office.roster import LONGEST_NAME
from wuphf_domain.text import one_line

_FACT_CHARACTERS = 400
_FACTS = ("company_", "owner_")
# Not a default in place of an unknown provider: the office's text would go where the owner never sent it.
_STAND_INS = {"llm_provider": "none", "action_provider": "none", "max_concurrent_agents": None}

_SECONDS = {"h": 3600, "m": 60, "s": 1, "ms": 0.001}
_STRETCH = re.compile(r"([0-9]+(?:\.[0-9]+)?)(ms|h|m|s)")
_SWITCH = dict.fromkeys(("1", "true", "yes", "on"), THE_LEAD) | dict.fromkeys(("0", "false", "no", "off"), "")

UNUSED_VARIABLES = {
    "WUPHF_BROKER_BASE_URL": "commands find the office through its home",
    "WUPHF_AGENT_SLUG": "who acts comes from the token",
    "WUPHF_CHANNEL": "a turn's channel comes from its token",
    "WUPHF_ENTITY_BRIEF_TIMEOUT": "a brief is written in the background, and nothing waits for it",
    "WUPHF_ENTITY_SYNTHESIS_MODE": "a brief is written after WUPHF_ENTITY_BRIEF_THRESHOLD new facts",
}


def fitted(values: Mapping[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """With a sentence for each value that was replaced. Any other fault is left to be refused."""
    kept, notices = dict(values), []
    for key, value in values.items():
        try:
            checked({key: value})
        except Invalid:
            if key.startswith(_FACTS) and isinstance(value, str):
                kept[key] = one_line(value, _FACT_CHARACTERS)
                notices.append(f"Agents are told only the first {_FACT_CHARACTERS} characters of {key}.")
            elif key == "openclaw_bridges" and isinstance(value, list):
                kept[key] = [_session(each, notices) if isinstance(each, dict) else each for each in value]
            elif key in _STAND_INS:
                kept[key] = _STAND_INS[key]
                notices.append(
                    f"{key} cannot be '{one_line(str(value), 40)}' here, so it is "
                    f"{kept[key] or 'the default'} until `wuphf config set {key} VALUE`."
                )
    return {key: value for key, value in kept.items() if value is not None}, notices


def _session(given: Mapping[str, Any], notices: list[str]) -> dict[str, Any]:
    """Under the name that its DM is moved to."""
    session = {key: value for key, value in given.items() if value is not None}
    if isinstance(slug := session.get("slug"), str) and slug and not fits(slug):
        session["slug"] = as_slug(slug.lower())
        notices.append(f"The OpenClaw session '{one_line(slug, 40)}' is @{session['slug']} here.")
    if isinstance(name := session.get("display_name"), str):
        session["display_name"] = one_line(name, LONGEST_NAME)
    return session


def respelt_variables(variables: Mapping[str, str]) -> dict[str, str]:
    """Those that hold a duration as Go writes one, or a switch where we take a name."""
    respelt = {}
    timeout = variables.get("WUPHF_TURN_TIMEOUT", "").strip()
    if timeout and not _STRETCH.sub("", timeout):
        seconds = sum(float(count) * _SECONDS[unit] for count, unit in _STRETCH.findall(timeout))
        respelt["WUPHF_TURN_TIMEOUT"] = f"{seconds:g}"
    if (switch := variables.get("WUPHF_ONE_ON_ONE", "").strip().lower()) in _SWITCH:
        respelt["WUPHF_ONE_ON_ONE"] = _SWITCH[switch]
    return respelt
