"""Fills an office with a week of a made-up shop, so that every screen has something to show."""

import json

from tests.support.library import listing
from tests.support.memory import answer, proposal
from tests.support.reading_model import retells
from tests.support.scripted_model import Say, Use

# By day and title: who spoke, the sentence, and the fact in it as subject, predicate, object and its kind.
CALLS = {
    ("2025-09-08", "First call with Harbor Foods"): [
        ("Mara", "Mara Quill runs purchasing at Tidewater Grocers.", "works_at", "Tidewater Grocers", "company"),
        ("Mara", "Mara Quill prefers a short email to a call.", "prefers", "Email", "value"),
    ],
    ("2026-02-17", "Spring planning call"): [
        ("Jon", "Mara Quill has moved to Harbor Foods, where she leads buying for 40 stores.", "works_at", "Harbor Foods", "company"),
        ("Jon", "Mara Quill reports to Ines Okafor.", "reports_to", "Ines Okafor", "person"),
        ("Mara", "Mara Quill is based in Lisbon.", "based_in", "Lisbon", "value"),
    ],
    ("2026-06-02", "Renewal call"): [
        ("Mara", "Mara Quill wants volume pricing in place before she renews for two years.", "wants", "Volume pricing", "value"),
        ("Jon", "Mara Quill sponsors the Cold Chain pilot in six stores.", "sponsors", "Cold Chain", "project"),
        ("Mara", "Mara Quill approves orders of up to €50,000 herself.", "approval_limit", "€50,000", "value"),
    ],
}  # fmt: skip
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
PLAYBOOK = "# Renew a customer\n\nHow a renewal goes.\n\n1. Read the brief.\n2. Draft the offer.\n3. Ask before sending.\n"
SHOP = {
    "prices.py": "def total(cases, cents):\n    return cases * cents\n",
    "check.py": "from prices import total\nassert total(2, 100) == 200\n",
    ".gitignore": "__pycache__\n",
}
TIERED = "    percent = 10 if cases >= 500 else 5 if cases >= 100 else 0\n    return cases * cents * (100 - percent) // 100\n"
PLAN = [
    {"title": "Size the Harbor Foods renewal", "assignee": "gtm"},
    {"title": "Add volume tiers to checkout", "assignee": "eng", "depends_on": ["Size the Harbor Foods renewal"]},
    {"title": "Send Mara the renewal offer", "assignee": "gtm", "depends_on": ["Size the Harbor Foods renewal"]},
    {"title": "Announce volume pricing", "assignee": "gtm", "depends_on": ["Send Mara the renewal offer"]},
]
GOAL = "Harbor Foods renews in July. What do they need from us, and can we have it ready this week?"
ANSWER = (
    "One thing stands in the way: [[Mara Quill]] wants **volume pricing** before she signs for two years. "
    "The tiers are agreed in team/decisions/volume-pricing.md, so I have split the work into four tasks."
)


def fill(team, folder):
    office = team.office
    team.model.answering = {"extractor": _reads, "synthesizer": retells, "lessons": _lessons}
    team.follows(_script(team.add_repo(folder, SHOP, test="python3 check.py")))
    for slug, purpose in (("sales", "Deals and renewals"), ("product", "What we build next")):
        office.post("/channels", slug=slug, description=purpose, members=["gtm", "eng"])
    for (day, title), lines in CALLS.items():
        said = "\n".join(f"{who}: Let me note that. {sentence}" for who, sentence, *_ in lines)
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
    for city in ("Porto", "Madrid"):
        about = {"entity_kind": "companies", "entity_slug": "Harbor Foods", "valid_from": "2026-01-01"}
        fact = f"Harbor Foods has its head office in {city}."
        office.post("/entity/fact", fact=fact, predicate="based_in", object=city, **about)
    office.ask("product", "@eng note down what you know about rounding")
    office.ask("sales", GOAL)


def _reads(data):
    source = json.loads(data.rpartition("Source: ")[2])
    stated = (line[1:] for lines in CALLS.values() for line in lines if line[1] in source)
    return Say(answer(*(proposal(sentence, "Mara Quill", *triplet) for sentence, *triplet in stated)))


def _lessons(_):
    return Say(listing("lessons", {"runs": [2], "text": "Check that the buyer still works there first."}))


def _script(repo):
    def script(turn):
        match turn.agent, turn.title, turn.status:
            case "ceo", None, _ if GOAL in turn.new:
                plan = [task | {"repo": repo} if task["assignee"] == "eng" else task for task in PLAN]
                return [Use("team_wiki_search", pattern="Harbor Foods renewal"), Use("team_plan", tasks=plan), Say(ANSWER)]
            case "ceo", "Size the Harbor Foods renewal", "review":
                return [Use("team_task", action="approve")]
            case "eng", None, _:
                entry = "agents/eng/notebook/rounding.md"
                text = "# Rounding\n\nWe round down, once, on the order's total. Rounding each case loses cents.\n"
                promotion = {"target_wiki_path": "team/decisions/rounding.md", "rationale": "Everyone quotes prices."}
                return [
                    Use("notebook_write", article_path=entry, content=text),
                    Use("notebook_promote", source_path=entry, reviewer_slug="you", **promotion),
                    Say(f"It is in {entry}, and I have asked to make it a team page."),
                ]
            case "eng", _, _:
                return [
                    Use("workspace_write", path="prices.py", replacing="    return cases * cents\n", content=TIERED),
                    Use("team_task", action="complete", note="Checkout takes 5% off 100 cases, and 10% off 500."),
                ]
            case "gtm", "Size the Harbor Foods renewal", _:
                return [Use("team_task", action="complete", note="About 620 cases a month, so the top tier.")]
            case "gtm", "Send Mara the renewal offer", _:
                question = "The offer is drafted: two years, 10% off. May I send it to Mara?"
                return [Use("team_request", kind="approval", question=question)]

    return script
