"""What happens to each request that schemathesis has made up, before it is sent."""

import base64
import re

# It becomes a lone surrogate on the wire. schemathesis cannot hold one.
SURROGATE = "\uf8ff"
PAGES = ["team/fuzz/page.md", "team/fuzz/new.md", "team/playbooks/fuzz.md", "team/people/ana.md"]
_ODD_PATHS = [
    "",
    "team/fuzz",
    "team/\0.md",
    f"team/{SURROGATE}.md",
    f"team/{'long' * 70}.md",
    "team/😀 *?[x].md",
]
_PATHS = [*PAGES * 3, *["agents/you/notebook/idea.md"] * 4, *_ODD_PATHS]
_SKILL = base64.b64encode(b"---\nname: installed\ndescription: Greets\n---\nSay hello.\n").decode()

# No made-up path or address reaches the office, and no member gets a provider, a server or a repository.
_PINNED = {
    **dict.fromkeys(
        ("path", "source_path", "target_wiki_path", "folder", "removed", "sources", "files"), _PATHS
    ),
    "url": ["https://wiki.invalid/page"],
    "hub": ["fuzz"],
}
_DROPPED = ("provider", "mcp_servers", "research", "repo")
# A slash command can change the settings.
_COMMAND = re.compile(r"\s*/")

ODD_TEXTS = [
    *(
        "a\0b",
        f"a{SURROGATE}b",
        "",
        " ",
        "a\nb\r\n",
        "*",
        ">",
        "a.b c",
        "%_\\",
        "{0}{x}",
        "'\"",
        "-x",
        "٣",
        "²",
        "ß İ ǆ",
    ),
    *(
        "\u2028\u200b\ufeff",
        "😀" * 190,
        "é" * 3000,
        "9" * 30,
        "9" * 5000,
        "task-" + "9" * 30,
        "[[",
        "---\n: [\n---\n",
    ),
]
ODD_TEXTS += [" password=h4x0R!zq".rjust(limit, "x") for limit in (200, 500, 1000, 4000)]
ODD_NUMBERS = [0, -1, 2**31, 2**63 - 1, 2**63, 10**30, -(10**30)]
ODD_DATES = [
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0001-01-01", "9999-12-31T23:59:59.999999Z"),
    *("0999-01-01", "1969-12-31T23:59:60Z", "2025-01-01T00:00:00+00:00:01", "1" * 20, "9999", "0001"),
]
_DATES = ("as_of", "known_at", "valid_from", "valid_until", "occurred_at", "date", "report_date")


def made_plausible(value, known, random, name=""):
    """Most made-up names lead to nothing, and would only ever meet the first check."""
    if isinstance(value, dict):
        return {key: made_plausible(each, known, random, key) for key, each in value.items()}
    if isinstance(value, list):
        return [made_plausible(each, known, random, name) for each in value]
    return (
        random.choice(known[name]) if name in known and value is not None and random.random() < 0.9 else value
    )


def spiked(value, random, name=""):
    """With one value replaced by one of a kind that servers choke on, and that schemathesis seldom makes."""
    if isinstance(value, dict) and value:
        key = random.choice(sorted(value))
        return value | {key: spiked(value[key], random, key)}
    if isinstance(value, list):
        return [*value[:-1], spiked(value[-1] if value else "", random, name)]
    if name in _DATES:
        return random.choice(ODD_DATES)
    return random.choice(ODD_NUMBERS if type(value) is int else ODD_TEXTS)


def made_harmless(value, random, name=""):
    if isinstance(value, dict) and name == "files":
        return {"SKILL.md": _SKILL} | dict(zip(("notes.txt", "a\0b"), value.values(), strict=False))
    if isinstance(value, dict):
        return {key: made_harmless(each, random, key) for key, each in value.items() if key not in _DROPPED}
    if isinstance(value, list):
        return [made_harmless(each, random, "" if isinstance(each, dict) else name) for each in value]
    if name in _PINNED and value is not None:
        return random.choice(_PINNED[name])
    return f"say {value}" if isinstance(value, str) and _COMMAND.match(value) else value
