"""The stated limits on input. docs/api.md and docs/sources.md list them for users."""

from wuphf_domain.errors import TooLarge

REQUEST_BYTES = 8 * 1024 * 1024
FILE_BYTES = 4 * 1024 * 1024
FILES_PER_WRITE = 500
# Small enough that any one message reaches an agent whole.
MESSAGE_BYTES = 16_000
PATH_BYTES = 512
NAME_BYTES = 255
QUERY_CHARACTERS = 500
URL_CHARACTERS = 2_000
PAGE_BYTES = 8 * 1024 * 1024
# One call of a tool that the runner carries out, such as a file that is written.
ERRAND_BYTES = 500_000
# What a reader takes in at once: a document, a mail with its attachments, a file in an archive.
SOURCE_BYTES = 64 * 1024 * 1024
SKILL_FILE_BYTES = 1024 * 1024
# In base64, it fits one request.
SKILL_BYTES = 6_000_000
SKILL_FILES = 300
PDF_PAGES = 2_000
REMEMBERED_MESSAGES = 500
# The longest page for which edits are suggested.
UPKEEP_BYTES = 256 * 1024
# For one file sent to the API. `wuphf ingest` reads files itself, and has none of these three.
UPLOAD_ARTIFACTS = 1_000
UPLOAD_TEXT_BYTES = 32 * 1024 * 1024
UPLOAD_SECONDS = 30


def check_size(what: str, size: int, limit: int) -> None:
    if size > limit:
        raise TooLarge(f"{what} is {size:,} bytes; the limit is {limit:,}.")
