"""That the original's state has been taken in."""

from wuphf_domain.payloads import Payload

MOVE_SUBJECT = "office.move"


class MovedIn(Payload):
    """The last step. Until it is stored, each start goes on with the move; afterwards none looks again."""

    TYPE = "wuphf.office.moved-in.v1"

    file: str

    @property
    def subject(self) -> str:
        return MOVE_SUBJECT

    def describe(self) -> str:
        return f"took in the original's {self.file}"
