"""Known keys and tokens, taken out of a text before git or a model sees it. Every line stays where it was.

A secret is known by its issuer's format or by the name beside it, never by looking random: hashes and ids do
too. Each pattern either takes all that it scans or gives up within a bound, so the time is linear.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

_ALNUM, _URLSAFE, _BASE64 = "[A-Za-z0-9]", "[A-Za-z0-9_-]", "[A-Za-z0-9+/=]"
_HAS_DIGIT = r"(?=[A-Za-z_./+-]{0,60}\d)"
# Markdown's emphasis may close on either side of the colon, and open again before the value.
_IS = r"""\\?["']?[*_`]{0,3}[ \t]{0,8}[:=](?:[*_`]{1,3}(?=[ \t]))?[ \t]{0,8}\*{0,3}\\?["'`]?"""
_IN_PASSWORD = r"""[^\s"'`\[,;]"""
_NOT_DASHES = r"(?>(?!-----)[\s\S])"
_LINES_NAMED = 10

# By kind: the ways in which one starts, and what follows.
_ISSUED = (
    ("AWS key", "AKIA ASIA ABIA ACCA", "[A-Z0-9]{16}(?![A-Za-z0-9])"),
    ("Google key", "AIza", f"{_URLSAFE}{{35,}}"),
    ("Google key", "GOCSPX- ya29.", f"{_URLSAFE}{{24}}(?>\\.?{_URLSAFE})*+"),
    ("GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", f"{_ALNUM}{{36,}}"),
    ("GitHub token", "github_pat_", r"\w{60,}"),
    ("GitLab token", "glpat- gldt- glrt- glptt-", f"{_URLSAFE}{{20}}(?>\\.?{_URLSAFE})*+"),
    ("Slack token", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp-", r"\d[A-Za-z0-9-]{16,}"),
    ("Anthropic key", "sk-ant-", f"{_HAS_DIGIT}{_URLSAFE}{{24,}}"),
    ("OpenAI key", "sk-proj- sk-svcacct- sk-admin-", f"{_HAS_DIGIT}{_URLSAFE}{{24,}}"),
    ("OpenAI key", "sk-", f"{_ALNUM}{{32,}}"),
    ("OpenRouter key", "sk-or-v1-", f"{_ALNUM}{{32,}}"),
    ("Groq key", "gsk_", f"{_ALNUM}{{48,}}"),
    ("Hugging Face token", "hf_", f"{_ALNUM}{{34,}}"),
    ("Stripe key", "sk_live_ sk_test_ rk_live_ rk_test_ whsec_", f"{_ALNUM}{{20,}}"),
    ("SendGrid key", "SG.", f"{_URLSAFE}{{22}}\\.{_URLSAFE}{{43,}}"),
    ("npm token", "npm_", f"{_ALNUM}{{36,}}"),
    ("PyPI token", "pypi-AgE", f"{_URLSAFE}{{50,}}"),
    ("Docker token", "dckr_pat_", f"{_URLSAFE}{{27,}}"),
    ("DigitalOcean token", "dop_v1_ doo_v1_ dor_v1_", "[0-9a-f]{64,}"),
    ("Shopify token", "shpat_ shpca_ shppa_ shpss_", "[0-9a-fA-F]{32,}"),
    ("Linear key", "lin_api_", f"{_ALNUM}{{40,}}"),
    ("Notion token", "ntn_", f"{_ALNUM}{{40,}}"),
    ("Atlassian token", "ATATT3", "[A-Za-z0-9_=-]{100,}"),
    ("Vault token", "hvs. hvb.", f"{_HAS_DIGIT}{_URLSAFE}{{24,}}"),
    ("private key", "AGE-SECRET-KEY-1", "[A-Z0-9]{58,}"),
    ("JWT", "eyJ", f"(?<![_-]eyJ){_URLSAFE}{{8,}}+\\.eyJ{_URLSAFE}{{4,}}+\\.{_URLSAFE}{{8,}}"),
)
# By kind: how its label ends, and a pattern whose one group is the secret.
_LABELLED = (
    (
        "API key",
        r"(?i:(?:api|access|secret)(?:\\?_|[ -])?key|secret|(?:[_-]|access|auth)token)",
        rf"{_HAS_DIGIT}([A-Za-z0-9][\w+/=-]{{19,}})",
    ),
    (
        "password",
        r"(?i:passw(?:or)?d)",
        r"(?![$<{*\[]|\w{1,10}://|(?i:n?(?:var)?char)\(\d)(?=\S{0,60}?\d)(?=\S{0,60}?[A-Za-z])"
        rf"(?={_IN_PASSWORD}{{8}})((?>(?!\*\*\.?(?!\S)){_IN_PASSWORD})++)",
    ),
)
# By kind: a pattern whose one group is the secret.
_IN_CONTEXT = (
    (
        "private key",
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        rf"(?={_NOT_DASHES}{{0,200}}?{_BASE64}{{40}})"
        # Up to its last line or, if it was pasted without that, for as long as it looks like a key.
        rf"({_NOT_DASHES}{{0,20000}}+(?=-----END)|(?>(?>[\s>]|\\[rn]){{0,20}}+{_BASE64}{{16,}}+)++)",
    ),
    ("Slack webhook", r"hooks\.slack\.com/(?:services|workflows|triggers)/([A-Za-z0-9/]{30,})"),
    ("Discord webhook", rf"discord(?:app)?\.com/api/webhooks/\d{{1,24}}/({_URLSAFE}{{30,}})"),
    ("Telegram token", rf":(?<=\d{{8}}:)(AA{_URLSAFE}{{32,}})"),
    ("Azure key", rf"AccountKey=({_BASE64}{{40,}})"),
    ("Azure key", rf"SharedAccessKey=({_BASE64}{{40,}})"),
    ("password", r"://[^\s:/?#\[\]]{0,128}+:(?![$<{*])([^\s/?#\[\]\"<>,]{1,256})@(?=[\w\[])"),
    ("bearer token", rf"earer(?<=[Bb]earer) `?{_HAS_DIGIT}([\w~+/-](?>\.?[\w~+/=-]){{19,}}+)"),
    ("password", rf"uthorization{_IS}Basic ([A-Za-z0-9+/]{{12,}}={{0,2}})"),
    *((kind, f"{label}{_IS}{value}") for kind, label, value in _LABELLED),
)
# A pattern that starts with plain letters is searched for many times faster, so what precedes comes second.
_PATTERNS = [
    *(
        (kind, re.compile(f"({start}(?<!{_ALNUM}{start}){rest})", re.ASCII))
        for kind, starts, rest in _ISSUED
        for start in map(re.escape, starts.split())
    ),
    *((kind, re.compile(pattern, re.ASCII)) for kind, pattern in _IN_CONTEXT),
]
_ANY_LABEL = re.compile("|".join(label for _, label, _ in _LABELLED), re.ASCII)
_LABEL_CELLS = [(kind, re.compile(rf"{label}[*_`:]{{0,4}}+\s*+\Z", re.ASCII)) for kind, label, _ in _LABELLED]
_SECRET_CELLS = {
    kind: re.compile(rf"\s*+[*`]{{0,3}}+{value}[*`]{{0,3}}+\s*+", re.ASCII) for kind, _, value in _LABELLED
}
# The second group is the row of dashes that follows a head.
_TABLE_ROW = re.compile(r"^[ \t>]*+(\|.*)(?=(\n[ \t>]*+\|[ \t:]*+-[ \t:|-]*+\r?$)?)", re.MULTILINE)
_CELL = re.compile(r"(?<=\|)(?>\\.|[^|])*+")
_WORDS_OF_A_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


@dataclass(frozen=True)
class Masked:
    text: str
    # One sentence for the user, if anything was masked.
    notice: str | None = None


class _Secret(NamedTuple):
    start: int
    end: int
    kind: str


def mask(text: str) -> Masked:
    pieces: list[str] = []
    lines_by_kind: dict[str, list[int]] = {}
    copied, counted, line = 0, 0, 1
    for start, end, kind in _secrets(text):
        line += text.count("\n", counted, start)
        lines_by_kind.setdefault(kind, []).append(line)
        pieces += [text[copied:start], _WORDS_OF_A_LINE.sub(f"[masked {kind}]", text[start:end])]
        copied, counted = end, start
    return Masked("".join([*pieces, text[copied:]]), _notice(lines_by_kind) if pieces else None)


def _secrets(text: str) -> Iterator[_Secret]:
    """In order. Those that overlap are one, of the kind that starts first or else is listed first."""
    found = (_Secret(*each.span(1), kind) for kind, pattern in _PATTERNS for each in pattern.finditer(text))
    current = None
    for secret in sorted([*found, *_in_tables(text)], key=lambda secret: secret.start):
        if current and secret.start < current.end:
            current = current._replace(end=max(current.end, secret.end))
            continue
        if current:
            yield current
        current = secret
    if current:
        yield current


def _in_tables(text: str) -> Iterator[_Secret]:
    """A cell's label is the cell to its left, or the head of its column. A head is no secret itself."""
    heads: list[str | None] = []
    table_end = 0
    for row in _TABLE_ROW.finditer(text):
        is_head = bool(row[2])
        if is_head or row.start() > table_end + 1:
            heads = []
        table_end = row.end()
        if not heads and not _ANY_LABEL.search(row[1]):
            continue
        cells = list(_CELL.finditer(text, *row.span(1)))
        labels = [_kind_labelled(cell[0]) for cell in cells]
        if is_head:
            heads = labels
            continue
        for kind, cell in (*zip(labels, cells[1:], strict=False), *zip(heads, cells, strict=False)):
            if kind and (found := _SECRET_CELLS[kind].fullmatch(text, *cell.span())):
                yield _Secret(*found.span(1), kind)


def _kind_labelled(cell: str) -> str | None:
    return next((kind for kind, label in _LABEL_CELLS if label.search(cell)), None)


def _notice(lines_by_kind: dict[str, list[int]]) -> str:
    count = sum(map(len, lines_by_kind.values()))
    kinds = "; ".join(f"{kind} on {_named(sorted(set(lines)))}" for kind, lines in lines_by_kind.items())
    return f"Masked {count:,} secret{'' if count == 1 else 's'}: {kinds}."


def _named(lines: list[int]) -> str:
    more = f" and {len(lines) - _LINES_NAMED:,} more" if len(lines) > _LINES_NAMED else ""
    return f"line{'' if len(lines) == 1 else 's'} {', '.join(map(str, lines[:_LINES_NAMED]))}{more}"


def without(text: str, secrets: Mapping[str, str]) -> str:
    """For secrets whose values are known, each under its name. Also a line alone of one that has several."""
    parts = {part: name for name, secret in secrets.items() for part in (secret, *_long_lines(secret))}
    for part in sorted(parts, key=len, reverse=True):
        text = text.replace(part, f"[secret {parts[part]}]")
    return text


def _long_lines(secret: str) -> list[str]:
    return [line.strip() for line in secret.splitlines() if len(line.strip()) >= 16]
