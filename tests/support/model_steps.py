"""What a scripted model can do with one request."""

import threading
from dataclasses import dataclass, field


@dataclass
class Say:
    text: str
    is_cut_short: bool = False

    @property
    def pieces(self):
        return [self.text]


class Drip:
    """Streams its pieces with a pause after each, or with a wait for `until` after the first."""

    is_cut_short = False

    def __init__(self, *pieces, pause=0.0, until=None):
        self.pieces, self.text = pieces, "".join(pieces)
        self.pause, self.until = pause, until


class Use:
    """The tool's name is the office's. Each dialect puts before it what the runtime does."""

    def __init__(self, tool, /, **arguments):
        self.tool, self.arguments = tool, arguments


@dataclass
class Fail:
    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)
    # More fields of the error, such as its `type` or `code`.
    details: dict = field(default_factory=dict)


@dataclass
class Garble:
    """A 200 whose body is not what the API sends."""

    body: str
    content_type: str = "text/html"
    headers: dict = field(default_factory=dict)


@dataclass
class Hold:
    """Keeps the request waiting until the test releases it."""

    then: Say | Drip | Use | Fail
    reached: threading.Event = field(default_factory=threading.Event)
    released: threading.Event = field(default_factory=threading.Event)
