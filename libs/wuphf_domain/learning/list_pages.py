"""Files that hold a line for each item. Only the item's own line is ever changed, so edits by hand stay."""

from collections.abc import Callable, Collection, Sequence

from wuphf_domain.text import lines_of, with_lines
from wuphf_domain.wiki.edits import Edits


def drop_lines(edits: Edits, path: str, is_dropped: Callable[[str], bool]) -> None:
    text = edits.text(path)
    if any(map(is_dropped, lines := lines_of(text))):
        newline = "\r\n" if "\r\n" in text else "\n"
        edits.put(path, newline.join(line for line in lines if not is_dropped(line)))


def relist(edits: Edits, path: str, opening: str, gone: Collection[str], new: Sequence[str]) -> None:
    """`gone` are the ids with which lines end."""
    endings = tuple(map(id_comment, gone))
    drop_lines(edits, path, lambda line: line.rstrip().endswith(endings))
    if new:
        edits.put(path, with_lines(edits.content(path) or f"{opening}\n\n".encode(), new))


def id_comment(item_id: str) -> str:
    return f"<!-- {item_id} -->"
