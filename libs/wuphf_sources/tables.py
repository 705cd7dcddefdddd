"""CSV. Each row becomes a line that names its columns, so that it can be found and quoted alone."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import IO, NamedTuple

from wuphf_domain.errors import Invalid
from wuphf_domain.limits import FILE_BYTES, check_size
from wuphf_domain.wiki.artifacts import normalise
from wuphf_domain.wiki.ingestion import LeftOut
from wuphf_sources.texts import Piece, Pieces, text_of, whole

# Where two fit equally, the earlier wins: a comma is the likeliest to stand in a cell.
_DELIMITERS = "\t;|,"
_SAMPLE_LINES = 500
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')


class _Row(NamedTuple):
    line: int
    # None if its quotes do not pair up.
    cells: list[str] | None

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells or () if cell]


def read_table(file: IO[bytes]) -> Pieces:
    lines = [f"{line}\n" for line in normalise(text_of(whole(file, 2 * FILE_BYTES))).split("\n")]
    if hint := _EXCEL_HINT.fullmatch(lines[0]):
        lines[0] = "\n"
    sample = list(islice(filter(str.strip, lines), _SAMPLE_LINES))
    # `csv.Sniffer` is misled by a title above the table, and by decimal commas.
    delimiter = hint[1] if hint else max(_DELIMITERS, key=lambda each: _shape(sample, each))
    _, width = _shape(sample, delimiter)
    rows = _rows(lines, delimiter)
    titles, header = _head(rows, width)
    written, size = [], 0
    for row in rows:
        if row.cells is None:
            yield LeftOut(name=f"line {row.line}", reason="Its quotes do not pair up, or a cell is too long.")
        elif any(row.cells[len(header) :]):
            reason = f"It has {len(row.cells)} cells, and the header {len(header)}. Is a quote missing?"
            yield LeftOut(name=f"line {row.line}", reason=reason)
        elif row.cells != header:
            written.append(_line(header, row.cells))
            size += len(written[-1].encode()) + 1
            check_size(f"Up to line {row.line:,}, its text with the column names", size, FILE_BYTES)
    if not written:
        raise Invalid("It has no rows under a header.")
    yield Piece("\n".join([*titles, *written]), head="\n".join(titles))


def _rows(lines: list[str], delimiter: str) -> Iterator[_Row]:
    """Those that hold anything. After a broken one, reading goes on at its second line."""
    done = 0
    while done < len(lines):
        start, rest = done, map(lines.__getitem__, range(done, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for cells in reader:
                if any(map(str.strip, cells)):
                    yield _Row(done + 1, [" ".join(cell.split()) for cell in cells])
                done = start + reader.line_num
        except csv.Error:
            done += 1
            yield _Row(done, None)


def _shape(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows this delimiter cuts alike, and the most cells that one of those fills."""
    rows = [row for row in _rows(lines, delimiter) if len(row.cells or ()) > 1]
    if not rows:
        return 0, 1
    [(cells, alike)] = Counter(len(row.cells or ()) for row in rows).most_common(1)
    return alike, max(len(row.filled) for row in rows if len(row.cells or ()) == cells)


def _head(rows: Iterator[_Row], width: int) -> tuple[list[str], list[str]]:
    """The lines above the table, and its header: the first row that fills most of its width."""
    titles: list[str] = []
    for row in rows:
        if row.cells is None:
            raise Invalid(f"The quotes on line {row.line} do not pair up, so its header cannot be told.")
        if 2 * len(row.filled) > width or (len(row.cells) > 1 and not row.cells[0] and all(row.cells[1:])):
            return titles, row.cells
        titles.append(" ".join(row.filled))
    return titles, []


def _line(header: list[str], cells: list[str]) -> str:
    named = enumerate(zip(header, cells, strict=False), start=1)
    return "; ".join(f"{name or f'Column {number}'}: {cell}" for number, (name, cell) in named if cell)
