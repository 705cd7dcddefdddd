"""When the office asks another memory how it stands. That request may pass where a question fails."""

from datetime import datetime, timedelta

from wuphf_domain.connections import Connection

# Time for the owner to read the cause, and a rest for a service that has asked for fewer requests.
_AFTER_A_FAILED_QUESTION = timedelta(minutes=1)


def is_check_due(shown: Connection | None, now: datetime, *, has_check_failed: bool) -> bool:
    """Never after a question that was refused: a key that may not ask would still pass the check."""
    if shown is None:
        return True
    if has_check_failed:
        return shown.state != "up"
    return shown.state == "retrying" and now - shown.since >= _AFTER_A_FAILED_QUESTION
