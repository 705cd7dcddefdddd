from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.accessibility import serious_violations
from tests.browser.office_page import OfficePage
from tests.support.office import Office
from tests.support.spending import spend


@pytest.fixture(autouse=True)
def _as_it_was(office: Office):
    yield
    office.post("/config", background_budget_usd=None)
    office.post("/resume")


def test_spending_stands_against_its_budget_in_figures_and_in_a_chart(
    owner: OfficePage, office: Office
) -> None:
    page, now = owner.page, datetime.now(UTC)
    spend(office, now - timedelta(days=3), "linter", input_tokens=500_000)
    spend(office, now, cost_usd=1.25, input_tokens=1_000, cache_read_tokens=3_000)

    owner.sidebar.get_by_role("link", name="Usage").click()
    budget = page.get_by_role("group", name="Background jobs")
    expect(budget).to_contain_text("25%$1.25 of $5.00")
    expect(page.get_by_role("group", name="Cache hits")).to_contain_text("75%")
    expect(page.get_by_role("row", name="Linter")).to_contain_text("No price")

    page.get_by_role("button", name="Background jobs").click()
    chart = page.get_by_role("application", name="Dollars by day")
    expect(chart).to_contain_text("Today\N{RIGHT SINGLE QUOTATION MARK}s budget: $5")
    page.get_by_text("Day by day").click()
    expect(page.get_by_role("table", name="Day by day").locator("tbody tr")).to_contain_text(
        ["$1.25", "500,000"]
    )
    assert serious_violations(page) == []

    office.post("/config", background_budget_usd=1)
    expect(budget).to_contain_text("Used up")

    page.get_by_role("button", name="Pause all").click()
    expect(page.get_by_text("The office is paused")).to_be_visible()
    page.get_by_role("button", name="Resume all").click()
    expect(page.get_by_text("The office is paused")).to_be_hidden()
