"""An answer where there is only text to give it in: in chat, in a terminal, or to a model."""

import re

from wuphf_domain.answers.lookup import Answer
from wuphf_domain.answers.sources import Source
from wuphf_domain.text import one_line
from wuphf_domain.wiki.markdown import as_plain_text

_ESCAPE_OR_FENCE = re.compile(r"\\(\W|_)|`")
_MARK = re.compile(r"<sup>(\[\d+\])</sup>")


def in_words(answer: Answer) -> str:
    """Markdown with no HTML."""
    cited = (f"[{number}] {_place(answer.sources[number - 1])}" for number in answer.sources_cited)
    parts = (_MARK.sub(r" \1", answer.answer_markdown), "  \n".join(cited), as_plain_text(answer.notes or ""))
    return "\n\n".join(filter(None, parts))


def in_plain_words(answer: Answer) -> str:
    lines = (one_line(line, 10_000) for line in in_words(answer).split("\n"))
    return _ESCAPE_OR_FENCE.sub(r"\1", "\n".join(lines))


def _place(source: Source) -> str:
    remarks = [f"version {source.version[:7]}"]
    if source.age_days is not None:
        remarks.append(
            {0: "from today", 1: "a day old"}.get(source.age_days, f"{source.age_days:,} days old")
        )
    if source.source_path and source.source_path != source.path:
        remarks.append(f"read from {as_place(source.source_path, source.source_line or 1)}")
    if source.disagrees_with:
        remarks.append(f"disagrees with {', '.join(f'[{number}]' for number in source.disagrees_with)}")
    return f"{as_place(source.path, source.line)}, {', '.join(remarks)}"


def as_place(path: str, line: int) -> str:
    fence = "`" * (path.count("`") + 1)
    return f"{fence}{one_line(path, 600)}:{line}{fence}"
