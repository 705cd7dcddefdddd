import json
from collections.abc import Iterator
from pathlib import Path

import pytest
from playwright.sync_api import Locator, Page, expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.office import Office, unique
from tests.support.repositories import commit_by_hand


@pytest.fixture(autouse=True)
def _as_it_was(office: Office) -> Iterator[None]:
    yield
    changed = ("company_name", "owner_name", "max_concurrent_agents", "task_budget_usd", "mcp_servers")
    office.post("/config", **dict.fromkeys(changed), ollama_api_key=None)


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("navigation", name="Settings").get_by_role("link", name=name).click()


def press(within: Page | Locator, name: str) -> None:
    within.get_by_role("button", name=name, exact=True).click()


def submit(page: Page, button: str, fields: dict[str, str] | None = None) -> None:
    dialog = page.get_by_role("dialog")
    for label, text in (fields or {}).items():
        dialog.get_by_label(label, exact=True).fill(text)
    press(dialog, button)


def entry(page: Page, text: str) -> Locator:
    return page.get_by_role("main").get_by_role("listitem").filter(has_text=text)


def test_only_what_was_changed_is_saved_and_a_refusal_loses_nothing(
    owner: OfficePage, office: Office
) -> None:
    page = owner.page
    owner.sidebar.get_by_role("link", name="Settings").click()
    page.get_by_label("Company name").fill("Dunder Paper")
    office.post("/config", owner_name="Pam")
    expect(page.get_by_label("Your name")).to_have_value("Pam")
    press(page, "Save")
    expect(page.get_by_text("Saved.")).to_be_visible()
    assert serious_violations(page) == []

    open_tab(page, "Budgets and limits")
    page.get_by_role("region", name="One task").get_by_label("Dollars").fill("7.5")
    page.get_by_label("Turns at once").fill("65")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("64")
    assert serious_violations(page) == []
    page.get_by_label("Turns at once").fill("")
    press(page, "Save")
    expect(page.get_by_label("Turns at once")).to_have_value("4")

    saved = json.loads((office.home / "config.json").read_text())
    assert (saved["company_name"], saved["owner_name"], saved["task_budget_usd"]) == (
        "Dunder Paper",
        "Pam",
        7.5,
    )
    assert not {"max_concurrent_agents", "daily_budget_usd", "time_zone"} & saved.keys()


def test_a_secret_is_never_shown_again(owner: OfficePage, office: Office) -> None:
    page, name, secret = owner.page, unique("KEY_").upper(), unique("hush")
    seen: list[str] = []

    owner.visit("settings/model")
    page.get_by_label("Provider", exact=True).select_option("ollama")
    press(page, "Set the Ollama key")
    submit(page, "Save", {"Key": secret})
    expect(entry(page, "Ollama key")).to_contain_text("Saved")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert secret in (office.home / "config.json").read_text()
    assert office.get("/config")["llm_provider"] == "none"
    assert serious_violations(page) == []
    seen.append(page.content())

    open_tab(page, "MCP servers")
    press(page, "Add servers")
    submit(page, "Save", {"Servers, as JSON": "{"})
    expect(page.get_by_role("alert")).to_contain_text("not valid JSON")
    servers = {"mcpServers": {"crm": {"command": "crm-mcp", "env": {"KEY": secret}}}}
    submit(page, "Save", {"Servers, as JSON": json.dumps(servers)})
    member = page.get_by_role("group", name="Who may use crm").get_by_role("button").first
    for is_given in ("true", "false"):
        member.click()
        expect(member).to_have_attribute("aria-pressed", is_given)
    assert serious_violations(page) == []
    seen.append(page.content())

    open_tab(page, "Secrets")
    press(page, "Add a secret")
    submit(page, "Save", {"Name": name, "Value": "abc"})
    expect(page.get_by_role("alert")).to_contain_text("from 4 to")
    submit(page, "Save", {"Value": secret})
    press(page, f"Replace {name}")
    expect(page.get_by_label("Value")).to_be_empty()
    submit(page, "Save", {"Value": f"{secret}2"})
    expect(page.locator("input")).to_have_count(0)
    assert serious_violations(page) == []
    seen += [page.content(), page.evaluate("JSON.stringify([localStorage, sessionStorage])")]
    assert secret not in json.dumps([*seen, office.get("/config"), office.get("/secrets")])

    for removed in (name, "the Ollama key"):
        press(page, f"Remove {removed}")
        submit(page, "Remove")
    expect(entry(page, "Ollama key")).to_contain_text("Not set")
    assert name not in office.get("/secrets")["names"]


def test_a_routine_is_made_paused_edited_run_and_removed(owner: OfficePage, channel: str) -> None:
    page, name = owner.page, unique("standup")
    routine = entry(page, name)
    owner.visit("settings/routines")

    press(page, "New routine")
    page.get_by_label("Channel", exact=True).select_option(channel)
    submit(page, "Add", {"Name": name, "Message": "@egn what is new?", "Schedule": "30 8 1 1 *"})
    expect(page.get_by_role("alert")).to_contain_text("no member 'egn'")
    assert serious_violations(page) == []
    submit(page, "Add", {"Message": "@eng what is new?"})
    expect(routine).to_contain_text("At 08:30, on day 1 of the month, only in January (UTC)")
    expect(routine).to_contain_text("Next run")

    press(page, "New routine")
    submit(page, "Add", {"Name": name, "Message": "Another"})
    expect(page.get_by_role("alert")).to_contain_text("already")
    page.keyboard.press("Escape")

    press(routine, "Pause")
    expect(routine).to_contain_text("Paused")
    press(page, f"Edit {name}")
    submit(page, "Save", {"Message": "@eng what is <b>late</b>?"})
    press(routine, "Run now")
    expect(routine.get_by_role("link", name="had no model")).to_be_visible()
    expect(routine).not_to_contain_text("Next run")
    assert serious_violations(page) == []
    routine.get_by_role("link", name="had no model").click()
    expect(owner.message("what is <b>late</b>?")).to_be_visible()

    page.go_back()
    press(routine, "Resume")
    expect(routine).to_contain_text("Next run")
    press(page, f"Remove {name}")
    submit(page, "Remove")
    expect(page.get_by_text(name)).to_have_count(0)


def test_policies_and_repositories_are_added_and_removed(
    owner: OfficePage, office: Office, tmp_path: Path
) -> None:
    page, rule, name = owner.page, unique("Never say "), unique("shop")
    commit_by_hand(tmp_path / name, {"README.md": "A shop."})

    page.set_viewport_size({"width": 390, "height": 800})
    owner.visit("settings/policies")
    expect(page.get_by_role("link", name="Policies")).to_be_in_viewport(ratio=1)
    page.get_by_label("A new policy").fill(rule)
    press(page, "Add")
    expect(page.get_by_label("A new policy")).to_be_empty()
    assert serious_violations(page) == []
    press(entry(page, rule), "Remove this policy")
    submit(page, "Remove")
    expect(page.get_by_text(rule)).to_have_count(0)

    open_tab(page, "Repositories")
    press(page, "Add a repository")
    submit(page, "Add", {"Folder": str(tmp_path / "missing"), "Test command": "make test"})
    expect(page.get_by_role("alert")).to_contain_text("missing")
    submit(page, "Add", {"Folder": str(tmp_path / name)})
    press(page, f"Edit {name}")
    submit(page, "Save", {"Set-up command": "npm ci"})
    expect(entry(page, name)).to_contain_text("npm ciTestsmake test")
    assert serious_violations(page) == []
    press(page, f"Remove {name}")
    submit(page, "Remove")
    expect(page.get_by_text(name)).to_have_count(0)
    assert name not in [repo["name"] for repo in office.get("/repos")["repos"]]
