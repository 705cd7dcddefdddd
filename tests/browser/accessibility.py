"""axe-core, run on what the page shows now."""

from pathlib import Path

from playwright.sync_api import Page

_AXE = Path(__file__).parents[2] / "services/wuphf_broker/web/node_modules/axe-core/axe.min.js"


def serious_violations(page: Page) -> list[str]:
    # Evaluated, since the page's policy refuses a script tag. Without preloading, it fetches nothing.
    page.evaluate(_AXE.read_text())
    found = page.evaluate("axe.run({preload: false, resultTypes: ['violations']})")["violations"]
    return [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"]
    ]
