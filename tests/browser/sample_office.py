"""Fills an office with a week of a made-up shop, so that every screen has something to show."""

import json

from tests.support.library import listing
from tests.support.memory import answer, proposal
from tests.support.reading_model import sentences_for
from tests.support.repositories import commit_by_hand
from tests.support.scripted_model import Say, Use

# By day and title: who spoke, what about whom, and the predicate, object and object's kind of that fact.
MARA, INES = "Mara Quill", "Ines Okafor"
CALLS = {
    ("2025-09-08", "First call with Tidewater"): [
        ("Jon", MARA, "runs purchasing at Tidewater Grocers", "works_at", "Tidewater Grocers", "company"),
    ],
    ("2026-02-17", "Spring planning call"): [
        ("Jon", MARA, "leads buying for 40 stores at Harbor Foods", "works_at", "Harbor Foods", "company"),
        ("Sam", MARA, "reports to Ines Okafor", "reports_to", INES, "person"),
        ("Jon", MARA, "is based in Lisbon", "based_in", "Lisbon", "value"),
        ("Sam", INES, "is based in Porto", "based_in", "Porto", "value"),
    ],
    ("2026-02-17", "Notes from the fair"): [
        ("Jon", INES, "is based in Madrid", "based_in", "Madrid", "value"),
    ],
    ("2026-06-02", "Renewal call"): [
        ("Sam", MARA, "wants volume pricing before she renews", "wants", "Volume pricing", "value"),
        ("Jon", MARA, "sponsors the Cold Chain pilot in six stores", "sponsors", "Cold Chain", "project"),
        ("Sam", MARA, "approves orders of up to €50,000", "approval_limit", "€50,000", "value"),
        ("Jon", MARA, "prefers a short email to a call", "prefers", "Email", "value"),
    ],
}
PRICING = """---
owner: "[[Mara Quill]]"
status: Agreed
---
# Volume pricing

Large buyers such as [[Harbor Foods]] get a lower price for each case. [[Mara Quill]] asked for it.

## Tiers

| Cases a month | Discount |
|---|---|
| 100 | 5% |
| 500 | 10% |

## Open questions

- Whether [[returns policy]] applies to discounted cases.
"""
PLAYBOOK = """# Renew a customer

How a renewal goes.

1. Read the brief.
2. Draft the offer.
3. Ask before sending.
"""
SHOP = {
    "prices.py": "def total(cases, cents):\n    return cases * cents\n",
    "check.py": "from prices import total\nassert total(2, 100) == 200\n",
    ".gitignore": "__pycache__\n",
}
TIERED = """    percent = 10 if cases >= 500 else 5 if cases >= 100 else 0
    return cases * cents * (100 - percent) // 100
"""
PLAN = [
    {"title": "Size the Harbor Foods renewal", "assignee": "gtm"},
    {
        "title": "Add volume tiers to checkout",
        "assignee": "eng",
        "repo": "shop",
        "depends_on": ["Size the Harbor Foods renewal"],
    },
    {
        "title": "Send Mara the renewal offer",
        "assignee": "gtm",
        "depends_on": ["Size the Harbor Foods renewal"],
    },
    {"title": "Announce volume pricing", "assignee": "gtm", "depends_on": ["Send Mara the renewal offer"]},
]
GOAL = "Harbor Foods renews in July. What do they need from us, and can we have it ready this week?"
ANSWER = (
    "One thing stands in the way: [[Mara Quill]] wants **volume pricing** before she signs for two years. "
    "The tiers are agreed in team/decisions/volume-pricing.md, so I have split the work into four tasks."
)


def fill(team, folder):
    office = team.office
    team.model.answering = {"extractor": _reads, "synthesizer": _retells, "lessons": _lessons}
    commit_by_hand(folder, SHOP)
    office.post("/repos", name="shop", path=str(folder), test="python3 check.py")
    team.follows(_script)
    for slug, purpose in (("sales", "Deals and renewals"), ("product", "What we build next")):
        office.post("/channels", slug=slug, description=purpose, members=["gtm", "eng"])
    for (day, title), lines in CALLS.items():
        said = "\n".join(f"{who}: For the record. {name} {words}." for who, name, words, *_ in lines)
        office.post("/artifacts", source="calls", text=f"# {title}\n\n{said}\n", occurred_at=day)
        office.settle()
    office.post("/entity/brief/synthesize", entity_kind="people", entity_slug="mara-quill")
    office.write("team/decisions/volume-pricing.md", PRICING.replace("10%", "8%"))
    office.write("team/decisions/volume-pricing.md", PRICING, "replace", commit_message="Raise the top tier")
    office.write("team/playbooks/renew-a-customer.md", PLAYBOOK)
    for outcome, summary in (
        ("success", "Tidewater renewed for a year."),
        ("aborted", "The offer went to a buyer who had left the company."),
        ("success", "Northside renewed after one call."),
    ):
        office.post("/playbook/execution", slug="renew-a-customer", outcome=outcome, summary=summary)
    learning = {"type": "preference", "key": "prices", "insight": "Quote prices without VAT."}
    office.api.post("/learning/record", json=learning).raise_for_status()
    office.post(
        "/skills",
        name="draft-an-offer",
        description="Use when a customer asks for a quote.",
        content="1. Look up the customer's tier.\n2. Keep the offer to one page.\n",
        action="propose",
    )
    office.ask("product", "@eng note down what you know about rounding")
    office.ask("sales", GOAL)


def _reads(data):
    source = json.loads(data.rpartition("Source: ")[2])
    stated = (
        proposal(f"{name} {words}.", name, *triplet)
        for lines in CALLS.values()
        for _, name, words, *triplet in lines
        if f"{name} {words}" in source
    )
    return Say(answer(*stated))


def _retells(data):
    sentences = sentences_for(data)
    for each in sentences[1:]:
        each["text"] = each["text"].replace(MARA, "She")
    return Say(json.dumps({"sentences": sentences}))


def _lessons(_):
    return Say(listing("lessons", {"runs": [2], "text": "Check that the buyer still works there first."}))


def _script(turn):
    match turn.agent, turn.title, turn.status:
        case "ceo", None, _ if GOAL in turn.new:
            return [
                Use("team_wiki_search", pattern="Harbor Foods renewal"),
                Use("team_plan", tasks=PLAN),
                Say(ANSWER),
            ]
        case "ceo", "Size the Harbor Foods renewal", "review":
            return [Use("team_task", action="approve")]
        case "eng", None, _:
            entry = "agents/eng/notebook/rounding.md"
            text = (
                "# Rounding\n\nWe round down, once, on the order's total. Rounding each case loses cents.\n"
            )
            promotion = {
                "target_wiki_path": "team/decisions/rounding.md",
                "rationale": "Everyone quotes prices.",
            }
            return [
                Use("notebook_write", article_path=entry, content=text),
                Use("notebook_promote", source_path=entry, reviewer_slug="you", **promotion),
                Say(f"It is in {entry}, and I have asked to make it a team page."),
            ]
        case "eng", _, _:
            return [
                Use(
                    "workspace_write",
                    path="prices.py",
                    replacing="    return cases * cents\n",
                    content=TIERED,
                ),
                Use("team_task", action="complete", note="Checkout takes 5% off 100 cases, and 10% off 500."),
            ]
        case "gtm", "Size the Harbor Foods renewal", _:
            return [Use("team_task", action="complete", note="About 620 cases a month, so the top tier.")]
        case "gtm", "Send Mara the renewal offer", _:
            question = "The offer is drafted: two years, 10% off. May I send it to Mara?"
            return [Use("team_request", kind="approval", question=question)]
