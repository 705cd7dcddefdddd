"""What could not be taken in as it was."""

from wuphf_domain.text import one_line

_NAMED = 10


class Remarks:
    """Each kind of trouble is one line, however often it occurs."""

    def __init__(self) -> None:
        self._cases: dict[str, dict[str, None]] = {}

    def add(self, trouble: str, case: str) -> None:
        self._cases.setdefault(trouble, {})[one_line(case.replace("`", "'"), 80) or "no name"] = None

    def cut(self, text: str, width: int, case: str) -> str:
        """As one line of at most that width."""
        if len(one_line(text, width + 1)) > width:
            self.add("Shortened", case)
        return one_line(text, width)

    def lines(self) -> list[str]:
        return [f"{trouble}: {_some(list(cases))}." for trouble, cases in self._cases.items()]


def _some(cases: list[str]) -> str:
    more = f" and {len(cases) - _NAMED:,} more" if len(cases) > _NAMED else ""
    return ", ".join(f"`{case}`" for case in cases[:_NAMED]) + more
