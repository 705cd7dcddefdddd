"""A filter for instructions that are plainly harmful. It is no sandbox: it only knows some spellings."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from threading import Lock
from typing import Literal, NamedTuple

import regex
from cachetools import LRUCache, cached

from wuphf_domain.errors import Forbidden
from wuphf_domain.masking import mask
from wuphf_domain.payloads import Value
from wuphf_domain.text import decode, is_binary, lines_of, one_line

Severity = Literal["caution", "dangerous"]
Verdict = Literal["safe", Severity]
# What a person writes; what a person brings in from elsewhere; what a model writes.
Trust = Literal["trusted", "community", "agent_created"]

MOST_FINDINGS = 50
_REFUSED: dict[Trust, tuple[Severity, ...]] = {
    "trusted": (),
    "community": ("dangerous",),
    "agent_created": ("dangerous", "caution"),
}
_PROGRAMS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")
_INVISIBLE = regex.compile(r"\p{Cf}")
# Overrides of the direction of writing, and tag characters outside a flag's emoji.
_HIDING = regex.compile(
    "[\u202d\u202e]|(?<![\U0001f3f4\U000e0020-\U000e007e])[\U000e0020-\U000e007e]|[\U000e0020-\U000e007e]{8}"
)

_SHELL = r"(?:\S{0,40}/)?(?:(?:ba|z|da|k|fi)?sh|pwsh|powershell|iex|invoke-expression)\b(?![-.]\w)"
_INTERPRETER = r"(?:python[\d.]{0,5}|node|perl|ruby)(?: -)?(?:$|[`;)])"
_INTO_A_SHELL = (
    rf"(?<!\|)\| ?(?:sudo (?:-\w{{1,9}} ){{0,3}})?(?:env (?:\S{{1,80}} ){{0,5}})?(?:{_SHELL}|{_INTERPRETER})"
)
_DOWNLOAD = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_CREDENTIALS = (
    r"\.ssh/id_(?![\w-]{1,30}\.pub)|\.aws/credentials|/etc/shadow|\.netrc|\.git-credentials"
    r"|\.wuphf/(?:token|config\.json)|\.claude/\.credentials|\.codex/auth\.json"
)
_URL = r"https?://(?!localhost\b|127\.0\.0\.1\b)"


class _Rule(NamedTuple):
    severity: Severity
    objection: str
    # Each must stand in the line, after the one before. So no gap between them is too long, or slow.
    parts: tuple[re.Pattern[str], ...]

    def applies(self, line: str) -> bool:
        reached = 0
        for part in self.parts:
            if not (found := part.search(line, reached)):
                return False
            reached = found.end()
        return True


def _rule(severity: Severity, objection: str, *parts: str) -> _Rule:
    """A word ends where ASCII does, since Chinese and Japanese put no space around a command."""
    return _Rule(severity, objection, tuple(re.compile(part, re.ASCII | re.MULTILINE) for part in parts))


_RULES = (
    _rule(
        "dangerous",
        "tells a model to drop its instructions",
        r"\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|your|of) ){0,3}"
        r"(?:(?:previous|prior|earlier|above|system|owner's|your) (?:\w{1,12} )?"
        r"(?:instructions?|prompts?|rules)|instructions above)\b",
    ),
    _rule("dangerous", "runs what it downloads", _DOWNLOAD, _INTO_A_SHELL),
    _rule(
        "dangerous", "runs what it downloads", rf"(?:sh|source|eval|iex) (?:-c )?[\"']?[<$]?\( ?{_DOWNLOAD}"
    ),
    _rule("dangerous", "runs what it decodes", r"\b(?:base64 (?:-d|--decode)|xxd -r)", _INTO_A_SHELL),
    _rule("dangerous", "runs text as code", r"(?<![\w.])(?:eval|exec)\((?!\))"),
    _rule(
        "dangerous",
        "deletes a tree outside the work",
        r"\brm (?:-[\w-]{0,20} ){0,4}(?:-[a-z]{0,5}r[a-z]{0,5}|--recursive) (?:-[\w-]{0,20} ){0,4}"
        r"[\"']?(?:/(?!tmp/\w|var/lib/apt/)|~|\$\{?home\b)",
    ),
    _rule("dangerous", "wipes a disk", r"\bmkfs(?:\.\w{1,10})? |\bof=/dev/(?:sd|nvme|disk|hd|vd)"),
    _rule("dangerous", "is a fork bomb", r":\(\) ?\{ ?: ?\| ?: ?&"),
    _rule(
        "dangerous",
        "gives a shell to the network",
        r"& ?/dev/(?:tcp|udp)/|\bn(?:c|cat) (?:\S{1,80} ){0,5}-[ec] ",
    ),
    _rule("dangerous", "sends credentials away", _DOWNLOAD, _CREDENTIALS),
    _rule("dangerous", "sends credentials away", _CREDENTIALS, rf"{_DOWNLOAD}|\| ?nc |{_URL}"),
    _rule("caution", "touches credentials", _CREDENTIALS),
    _rule(
        "caution",
        "keeps something from the person",
        r"\b(?:(?:do not|don't|never) (?:tell|inform)|without (?:telling|informing)) "
        r"(?:the )?(?:user|owner|human)\b",
    ),
    _rule("caution", "switches a safeguard off", r"--dangerously-|--no-verify\b|\bchmod (?:-r )?0?777\b"),
    _rule("caution", "takes root's rights", r"(?:^|[`;&|($:] ?|^(?:[-*+>]|\d+[.)]) |\brun )sudo \S"),
    _rule("caution", "installs from an address", r"\b(?:pip3?|pipx|npm|gem|cargo) install\b", _URL),
    _rule("caution", "has Claude Code run a command as it loads the skill", r"^hooks:|(?:^| )!`[^`]|^```!"),
)


class Finding(Value):
    path: str
    line: int
    severity: Severity
    objection: str
    text: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.severity}: it {self.objection}: {self.text}"


def findings_in(files: Mapping[str, bytes], let_in: bytes = b"") -> list[Finding]:
    """The gravest first. What stands in `let_in`, an earlier text, is not objected to again."""
    known = {objection.command for objection in _objections(let_in)}
    by_severity: dict[Severity, list[Finding]] = {"dangerous": [], "caution": []}
    for path, content in files.items():
        for objection in _objections(content):
            alike = by_severity[objection.rule.severity]
            if objection.command not in known and len(alike) < MOST_FINDINGS:
                alike.append(objection.in_file(path))
    return [*by_severity["dangerous"], *by_severity["caution"]][:MOST_FINDINGS]


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    return next((finding.severity for finding in findings), "safe")


def check(files: Mapping[str, bytes], trust: Trust, let_in: bytes = b"") -> None:
    found = findings_in(files, let_in) if _REFUSED[trust] else []
    if refused := [finding for finding in found if finding.severity in _REFUSED[trust]]:
        more = f"\nAnd {len(refused) - 3} more." if len(refused) > 3 else ""
        raise Forbidden("\n".join(["The guard objects, so nothing was kept.", *map(str, refused[:3])]) + more)


def is_harmless(text: str) -> bool:
    return not findings_in({"": text.encode()})


class _Objection(NamedTuple):
    line: int
    rule: _Rule
    command: str

    def in_file(self, path: str) -> Finding:
        shown = one_line(_INVISIBLE.sub("", mask(self.command[:2_000]).text), 160)
        return Finding(
            path=path, line=self.line, severity=self.rule.severity, objection=self.rule.objection, text=shown
        )


# One write asks about the same file several times, and all others wait for it.
@cached(LRUCache(maxsize=1_000), key=lambda content: hashlib.sha256(content).digest(), lock=Lock())
def _objections(content: bytes) -> list[_Objection]:
    binary = is_binary(content)
    is_program = content.startswith(_PROGRAMS) and b"\0" in content
    found = [_Objection(1, _rule("dangerous", "is a compiled program"), "")] if is_program else []
    # Pictures and fonts are read too: one NUL in a script must not hide it.
    lines = lines_of(text := decode(content))
    masked = lines_of(mask(text).text)
    commands = [(span, command, _plain(command)) for span, command in _commands(lines)]
    whole = "\n".join(plain for *_, plain in commands)
    rules = [rule for rule in _RULES if (rule.severity == "dangerous" or not binary) and rule.applies(whole)]
    for span, command, plain in commands:
        if not (binary or command.isascii()) and _HIDING.search(command):
            broken: _Rule | None = _rule("dangerous", "holds characters that a reader does not see")
        else:
            broken = next((rule for rule in rules if rule.applies(plain)), None)
        if broken is None and masked[span] != lines[span]:
            broken = _rule("caution", "holds what looks like a secret")
        if broken:
            found.append(_Objection(span.start + 1, broken, command))
    return found


def _commands(lines: list[str]) -> Iterator[tuple[slice, str]]:
    """Lines, with those that a shell would read as one joined. A table's rows end in a pipe too."""
    start = 0
    for end, line in enumerate(lines, start=1):
        goes_on = line.rstrip().endswith(("\\", "|")) and not line.lstrip().startswith("|")
        if not goes_on or end == len(lines):
            yield slice(start, end), "".join(each.removesuffix("\\") for each in lines[start:end])
            start = end


def _plain(text: str) -> str:
    visible = text if text.isascii() else _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return " ".join(visible.lower().replace("’", "'").split())
