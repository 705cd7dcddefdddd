"""Files handed over to become artifacts: what is asked, and what comes of each."""

from pydantic import ConfigDict, Field, TypeAdapter

from wuphf_domain.dates import Date
from wuphf_domain.limits import PATH_BYTES
from wuphf_domain.payloads import Value
from wuphf_domain.text import Text
from wuphf_domain.wiki.artifacts import Kept, Source, SourceName


class Choices(Value):
    model_config = ConfigDict(extra="forbid")

    source: SourceName | None = Field(default=None, description="Else notes, documents, mail or slack")
    date: Date | None = Field(default=None, description="Stands in place of the source's own date")
    private: bool = Field(default=False, description="Also read a Slack export's DMs and private channels")


class Upload(Choices):
    name: Text = Field(
        min_length=1, max_length=PATH_BYTES, description="The file's name, which tells its type"
    )


class Found(Value):
    # Where it came from, for a person: a file, or a mail or a day within one.
    name: str
    source: Source


class LeftOut(Value):
    name: str
    reason: str


class Remark(Value):
    """About something that was passed over on purpose."""

    remark: str


Reading = Found | LeftOut | Remark
READINGS = TypeAdapter(list[Reading])


class KeptPart(Kept):
    name: str


class Ingested(Value):
    artifacts: list[KeptPart]
    left_out: list[LeftOut]
    remarks: list[str]
