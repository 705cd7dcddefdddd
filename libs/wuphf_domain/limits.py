"""The stated limits on input. docs/api.md lists them for users."""

from wuphf_domain.errors import TooLarge

REQUEST_BYTES = 8 * 1024 * 1024
FILE_BYTES = 4 * 1024 * 1024
FILES_PER_WRITE = 500
# Small enough that any one message reaches an agent whole.
MESSAGE_BYTES = 16_000
PATH_BYTES = 512
NAME_BYTES = 255
QUERY_CHARACTERS = 500


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"{what} is {size:,} bytes; the limit is {limit:,}.")
