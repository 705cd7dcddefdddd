"""A folder's pages in a bounded number of lines."""

from collections import Counter
from collections.abc import Sequence

from wuphf_domain.text import one_line
from wuphf_domain.wiki.search import Document

LINES_A_PART = 100

Entry = dict[str, str | int]


def listing(pages: Sequence[Document], under: str) -> list[Entry]:
    """Every page if they fit one part. Else each folder with its count, then the pages that are in none."""
    folders: Counter[str] = Counter()
    loose: list[Entry] = []
    for page in pages:
        name, slash, _ = page.path.removeprefix(under).partition("/")
        if slash and len(pages) > LINES_A_PART:
            folders[f"{under}{name}/"] += 1
        else:
            loose.append({"path": page.path, "title": one_line(page.title, 80)})
    if len(folders) == 1 and not loose:
        return listing(pages, next(iter(folders)))
    counted: list[Entry] = [{"folder": folder, "pages": count} for folder, count in folders.items()]
    return counted + loose
