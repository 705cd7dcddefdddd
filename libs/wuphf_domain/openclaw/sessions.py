"""A gateway's sessions, and the member that one becomes."""

from wuphf_domain.bridges.links import Remote
from wuphf_domain.bridges.names import names_for
from wuphf_domain.office.roster import LONGEST_NAME, MemberChanged, Roster
from wuphf_domain.office.staffing import MemberOrder
from wuphf_domain.openclaw.transcript import Wire
from wuphf_domain.text import one_line

OPENCLAW = "openclaw"
NEW = Remote(id="new", title="A new session")
_ROLE = "An OpenClaw session with tools of its own. It answers when mentioned, and takes no tasks."
# Those that `--provider openclaw-http` keeps for the office's own agents.
_OF_THE_PROVIDER = ":openai-user:wuphf-"


class Session(Wire):
    key: str
    label: str = ""
    display_name: str = ""
    derived_title: str = ""

    @property
    def title(self) -> str:
        return one_line(self.label or self.display_name or self.derived_title, LONGEST_NAME)

    @property
    def is_offered(self) -> bool:
        return _OF_THE_PROVIDER not in self.key and 0 < len(self.key) <= 500

    @property
    def remote(self) -> Remote:
        return Remote(id=self.key, title=self.title)


def free_name(roster: Roster, title: str, mark: str) -> str:
    """A title with no Latin letter gives no name that could be typed after an @."""
    has_name = any(letter.isascii() and letter.isalpha() for letter in title)
    names = names_for(title if has_name else OPENCLAW, mark)
    return next((name for name in names if name not in roster.members), names[-1])


def seat(roster: Roster, slug: str, name: str, request_id: str) -> MemberChanged | None:
    """A member that has lost its link is taken over, but not with what the owner had allowed it."""
    fields: dict[str, object] = {
        "name": name or slug,
        "role": _ROLE,
        "bridge": OPENCLAW,
        "hears_outsiders": False,
    }
    is_vacant = slug in roster.members and roster.members[slug].bridge == OPENCLAW
    if request_id in roster.by_request and is_vacant:
        return None
    order = MemberOrder(
        request_id=request_id, action="update" if is_vacant else "create", slug=slug, fields=fields
    )
    return order.decide(roster)


def unseat(roster: Roster, slug: str, request_id: str) -> MemberChanged | None:
    if slug not in roster.members or roster.members[slug].bridge != OPENCLAW:
        return None
    return MemberOrder(request_id=request_id, action="remove", slug=slug).decide(roster)
