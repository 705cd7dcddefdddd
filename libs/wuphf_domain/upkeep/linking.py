"""Pages that a page names and does not link to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import regex

from wuphf_domain.memory.names import page_owner
from wuphf_domain.upkeep.page import HIDDEN, Page
from wuphf_domain.upkeep.suggestions import Proposal, Splice
from wuphf_domain.wiki.links import Resolver, links_in, loosely
from wuphf_domain.wiki.markdown import link
from wuphf_domain.wiki.paths import is_markdown
from wuphf_domain.wiki.search import Document

_MOST_WORDS = 10
# Nothing marks where a word ends in these scripts, so each character counts as one.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED}]"
_WORD = regex.compile(rf"{_UNSPACED}|{_LETTER}+", regex.V1)
_HEADING_OR_QUOTE = re.compile(r"^ {0,3}(?:#{1,6} |>).*|^.+(?=\n {0,3}(?:=+|-+) *$)", re.MULTILINE)
# With these beside it, a name is part of a path, a tag or a longer word.
_JOINED_BEFORE = re.compile(r"(?<=[/\\@#!_-])|(?<=\w\.)")
_JOINED_AFTER = re.compile(r"[/\\@#+_-]|\.\w")


class Names:
    """What pages are called: any by its title, and an entity also by its slug and its aliases."""

    def __init__(self, documents: Iterable[Document], link_names: Sequence[tuple[str, str]]) -> None:
        self._resolver = Resolver(link_names)
        self.titles = {document.path: document.title for document in documents}
        self._paths: dict[str, set[str]] = defaultdict(set)
        for path, title in self.titles.items():
            self._paths[loosely(title.rstrip("."))].add(path)
        for name, path in link_names:
            if page_owner(path) and path in self.titles:
                self._paths[name].add(path)

    def linked_from(self, page: Page) -> list[str]:
        links = links_in(page.text)
        paths = (
            self._resolver.resolve(each.target, page.path, is_wikilink=each.is_wikilink) for each in links
        )
        return list(dict.fromkeys(filter(None, paths)))

    def meant_by(self, mention: str, *, is_one_word: bool) -> set[str]:
        """One word alone is too often just a word, unless it is an entity's name with a capital."""
        paths = self._paths.get(loosely(mention), set())
        if not is_one_word:
            return paths
        is_name = len(mention) > 1 and not mention.islower() and not mention.isdigit()
        return set(filter(page_owner, paths)) if is_name else set()


def missing_links(page: Page, names: Names) -> Iterator[Proposal]:
    """At the first mention of each, unless several pages have that name."""
    linked = {page.path, *names.linked_from(page)}
    for start, end, paths in _mentions(page, names):
        if len(paths) == 1 and (path := min(paths)) not in linked:
            linked.add(path)
            mention = page.text[start:end]
            reason = f"“{mention}” has a page, {path}, and nothing here links to it."
            yield Proposal(reason, [Splice(start, end, link(mention, page.path, path))])


def _mentions(page: Page, names: Names) -> Iterator[tuple[int, int, set[str]]]:
    """The longest name wins, so that "Mara Quill" is no mention of another Mara."""
    prose = _HEADING_OR_QUOTE.sub(lambda line: HIDDEN * len(line[0]), page.words)
    words = [word.span() for word in _WORD.finditer(prose)]
    taken = 0
    for index, (start, first_end) in enumerate(words):
        if start < taken or _JOINED_BEFORE.match(prose, start):
            continue
        for _, end in reversed(words[index : index + _MOST_WORDS]):
            paths = names.meant_by(prose[start:end], is_one_word=end == first_end)
            if paths and not _JOINED_AFTER.match(prose, end) and not is_markdown(prose[start:end]):
                taken = end
                yield start, end, paths
                break
