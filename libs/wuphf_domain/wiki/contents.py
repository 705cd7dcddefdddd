"""The catalog as a page, for those who read the wiki in an editor or on a git host."""

from collections.abc import Sequence
from itertools import groupby

from wuphf_domain.wiki.markdown import as_plain_text, link
from wuphf_domain.wiki.search import Document

CONTENTS = "index/all.md"
# So that the page stays within the limit on a file.
_MOST_CHARACTERS = 1_000_000


def contents_page(pages: Sequence[Document]) -> str:
    def folder_of(page: Document) -> str:
        return page.path.rpartition("/")[0]

    lines = ["# Team wiki index"]
    for folder, held in groupby(sorted(pages, key=folder_of), folder_of):
        lines += [
            f"\n## {as_plain_text(folder or '/')}\n",
            *(f"- {link(p.title, CONTENTS, p.path)}" for p in held),
        ]
    text = "\n".join(lines) + "\n"
    if len(text) <= _MOST_CHARACTERS:
        return text
    return text[: text.rindex("\n", 0, _MOST_CHARACTERS)] + f"\n\nNot all {len(pages):,} pages fit here.\n"
