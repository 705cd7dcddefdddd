"""The links in a page, and where each leads: as in Obsidian, and by the Go program's bare slugs."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt

from wuphf_domain.limits import PATH_BYTES
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.front_matter import body_of

# Only to tell code from prose, which takes the rules for blocks and none of the slower ones for spans.
_BLOCKS = MarkdownIt("commonmark", {"html": False}).disable(["inline", "text_join"])
_NOT_PROSE = re.compile(
    r"(?<!`)(`{1,5})(?!`)(?:(?!\n\n).){1,2000}?(?<!`)\1(?!`)|%%.{0,2000}?%%|<!--.{0,2000}?-->", re.DOTALL
)
_LINK = re.compile(
    r"""
      (?<!\\) \[\[ (?P<name> [^\[\]\n]{1,600} ) \]\]
    | (?<!\\) \]\( [ ]*
      (?: <(?P<spaced> [^<>\n]{1,600} )> | (?P<href> (?: [^\s()] | \([^\s()]{0,99}\) ){1,600} ) )
      (?: [ ]+ ["'][^\n]{0,300}?["'] )? [ ]* \)
    """,
    re.VERBOSE,
)
_LINK_OR_DEFINITION = re.compile(
    _LINK.pattern
    + r"""
    | ^[ ]{0,3} \[ (?!\^) [^\[\]\n]{1,600} \]: [ ]* <? (?P<defined> (?<=<)[^<>\n]{1,600} | [^\s<>]{1,600} )
    """,
    re.VERBOSE | re.MULTILINE,
)
_END_OF_NAME, _END_OF_PATH = re.compile(r"\\?\||#|\^"), re.compile(r"[#?]")
_ELSEWHERE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//|www\.")
_PLACEHOLDER = re.compile(r"\{\{|<%|\$\{|\$[A-Z_]{2}")
_SUFFIX = re.compile(r"\.(md|markdown)$")
_FOLDER_PAGES = ("index", "readme")
# Where a bare slug leads first, if several pages are as near.
_FOLDERS = tuple(f"team/{name}" for name in ("people", "companies", "playbooks", "decisions", "projects"))


class Link(NamedTuple):
    line: int
    # With no heading, block or label.
    target: str
    is_wikilink: bool


def links_in(text: str) -> Iterator[Link]:
    """Those to the wiki's own files, in prose and in front matter. One in code or a comment is no link."""
    if "[[" not in text and "](" not in text:
        return
    prose = prose_of(text)
    line, counted = 1, 0
    for found in _LINK.finditer(prose):
        line, counted = line + prose.count("\n", counted, found.start()), found.start()
        if found["name"]:
            target = _END_OF_NAME.split(found["name"])[0].strip()
        else:
            href = _END_OF_PATH.split(found["spaced"] or found["href"])[0]
            # With no suffix it may be a folder, or a route of the site that the pages were written for.
            target = unquote(href) if posixpath.splitext(href)[1] and not _ELSEWHERE.match(href) else ""
        if target and len(target) <= PATH_BYTES and "\0" not in target and not _PLACEHOLDER.search(target):
            yield Link(line, target, bool(found["name"]))


def prose_of(text: str) -> str:
    return _NOT_PROSE.sub(lambda code: "\n" * code[0].count("\n") or " ", _with_code_blocks_as("", text))


def with_code_as(filler: str, text: str) -> str:
    """With LF for line ends, and `filler` for every other character of code and of comments."""
    prose = _with_code_blocks_as(filler, text)
    return _NOT_PROSE.sub(lambda code: re.sub(".", filler, code[0]), prose)


def rebased(text: str, old_path: str, new_path: str, neighbours: Iterable[str]) -> str:
    """A page's text for another place, with its relative links leading where they did.

    `neighbours` are the files in its old folder, by their paths from there. Any other link without ./ or ../
    finds its file by name, and does so from anywhere.
    """
    beside = set(map(loosely, neighbours))
    # Code is filled in and not taken out, so that a link has the same place in both texts.
    source = "\n".join(lines_of(text))
    prose = _NOT_PROSE.sub(lambda code: " " * len(code[0]), _with_code_blocks_as("\n", text))
    pieces, copied = [], 0
    for found in _LINK_OR_DEFINITION.finditer(prose):
        form = str(found.lastgroup)
        target = (_END_OF_NAME if form == "name" else _END_OF_PATH).split(found[form])[0].strip()
        if target.startswith(("./", "../")) or (form != "name" and loosely(unquote(target)) in beside):
            start = prose.index(target, found.start(form))
            from_root = posixpath.normpath(posixpath.join(posixpath.dirname(old_path), target))
            pieces += [source[copied:start], "../" * new_path.count("/"), from_root]
            copied = start + len(target.rstrip("/"))
    return "".join([*pieces, source[copied:]]).replace("\n", "\r\n" if "\r\n" in text else "\n")


def _with_code_blocks_as(filler: str, text: str) -> str:
    """With `filler` for each of their characters."""
    lines = lines_of(text)
    body = lines_of(body_of(text))
    start = len(lines) - len(body)
    for token in _BLOCKS.parse("\n".join(body)):
        if token.type in ("fence", "code_block") and token.map:
            block = slice(start + token.map[0], start + token.map[1])
            lines[block] = [filler * len(line) for line in lines[block]]
    return "\n".join(lines)


def loosely(path: str) -> str:
    return _SUFFIX.sub("", unicodedata.normalize("NFC", path).casefold()).replace(" ", "-")


def link_name(target: str) -> str:
    """What a link and its file must have in common, and so what both are looked up by."""
    return loosely(target).rstrip("/").rpartition("/")[2]


def names_of(path: str, aliases: Iterable[str] = ()) -> set[str]:
    folder, _, name = loosely(path).rpartition("/")
    return {name, *map(link_name, aliases), *([link_name(folder)] if name in _FOLDER_PAGES else [])}


def _bases(page: str) -> list[str]:
    """A skill is written for the folder that holds its attachments, and is kept beside that folder."""
    folder = posixpath.dirname(page)
    return [folder, posixpath.splitext(page)[0]] if folder == "team/skills" else [folder]


class Resolver:
    """It needs only the files that bear the names which it will be asked for."""

    def __init__(self, names: Iterable[tuple[str, str]]) -> None:
        self._paths: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for name, path in names:
            self._paths[name].append((f"/{loosely(path)}", path))

    def resolve(self, target: str, page: str, *, is_wikilink: bool = True) -> str | None:
        candidates = self._paths.get(link_name(target), ())
        beside = {"/" + loosely(posixpath.normpath(posixpath.join(base, target))) for base in _bases(page)}
        ending = "/" + loosely(posixpath.normpath(target)).lstrip("/")
        is_relative = target.startswith(("./", "../"))
        ranked = []
        for loose, path in candidates:
            # A link may name a folder for its index page.
            spellings = (loose, loose.rpartition("/")[0])
            if (is_relative or not is_wikilink) and not beside.isdisjoint(spellings):
                rank = 0
            elif is_relative:
                continue
            elif loose.endswith(ending):
                rank = 1
            elif spellings[1].endswith(ending) or (is_wikilink and "/" not in target):
                rank = 2
            else:
                continue
            folder = posixpath.dirname(path)
            nearness = len(posixpath.commonpath([folder, posixpath.dirname(page)]))
            habit = _FOLDERS.index(folder) if folder in _FOLDERS else len(_FOLDERS)
            ranked.append((rank, loose != ending, -nearness, habit, len(path), path))
        return min(ranked)[-1] if ranked else None
