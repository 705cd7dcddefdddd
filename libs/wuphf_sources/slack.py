"""A Slack export: a file for each channel and day, beside lists of the users and the channels."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, TypeVar
from xml.sax.saxutils import unescape

from pydantic import BaseModel, TypeAdapter, ValidationError

from wuphf_domain.errors import Invalid, invalid
from wuphf_domain.office.remembering import PERSON_SPEAKER
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import spoken_line
from wuphf_domain.wiki.ingestion import LeftOut, Remark
from wuphf_sources.archives import open_zip
from wuphf_sources.texts import Piece, Pieces, guarded, text_of, whole

T = TypeVar("T")
Opener = Callable[[str], IO[bytes]]

_CHANNELS, _USERS, _DMS = "channels.json", "users.json", "dms.json"
_DAY_FILE = re.compile(r"([^/]+)/(\d{4}-\d\d-\d\d)\.json")
_MARKUP = re.compile(r"<([^<>|]+)(?:\|([^<>]*))?>")
_NOT_SAID = re.compile(r"(channel|group)_(join|leave|archive|unarchive)|bot_(add|remove)|tombstone")


class _Profile(BaseModel):
    real_name: str | None = None
    display_name: str | None = None


class _Named(BaseModel):
    """A user, a channel or a shared file."""

    id: str = ""
    name: str | None = None
    real_name: str | None = None
    profile: _Profile = _Profile()
    is_private: bool = False
    members: list[str] = []

    @property
    def label(self) -> str:
        return self.real_name or self.profile.real_name or self.profile.display_name or self.name or self.id


class _Attachment(BaseModel):
    text: str | None = None
    fallback: str | None = None


class _Message(BaseModel):
    ts: float
    subtype: str | None = None
    user: str | None = None
    username: str | None = None
    user_profile: _Profile | None = None
    bot_profile: _Named | None = None
    text: str | None = None
    files: list[_Named] = []
    attachments: list[_Attachment] = []


_NAMED_LIST, _ANY_LIST = TypeAdapter(list[_Named]), TypeAdapter(list[object])


def is_export(folder: Path) -> bool:
    return (folder / _CHANNELS).is_file() and (folder / _USERS).is_file()


def read_folder(folder: Path, *, private: bool) -> Pieces:
    files = [*folder.glob("*.json"), *folder.glob("*/*.json")]
    names = [file.relative_to(folder).as_posix() for file in files]
    yield from _read(names, lambda name: (folder / name).open("rb"), private=private)


def read_zip(file: IO[bytes], *, private: bool) -> Pieces:
    with open_zip(file) as archive:
        # Zipped again by hand, it lies in a folder.
        lists = [name for name in archive.namelist() if PurePosixPath(name).name == _CHANNELS]
        if not lists:
            raise Invalid(
                f"It is no Slack export, as it has no {_CHANNELS}. Unpack it, and ingest the folder."
            )
        root = min(lists, key=len).removesuffix(_CHANNELS)
        names = [name.removeprefix(root) for name in archive.namelist() if name.startswith(root)]
        yield from _read(names, lambda name: archive.open(root + name), private=private)


def _read(files: Iterable[str], opener: Opener, *, private: bool) -> Pieces:
    files = sorted(files)
    users, channels, dms = (
        _load(opener, name, _NAMED_LIST) if name in files else [] for name in (_USERS, _CHANNELS, _DMS)
    )
    names = {each.id: each.label for each in (*users, *channels)}
    public = {channel.name for channel in channels if not channel.is_private}
    titles = {dm.id: "DM of " + " and ".join(names.get(user, user) for user in dm.members) for dm in dms}
    withheld = set()
    for day in filter(None, map(_DAY_FILE.fullmatch, files)):
        folder = unicodedata.normalize("NFC", day[1])
        if private or folder in public:
            title = one_line(f"{titles.get(folder, f'#{folder}')}, {day[2]}")
            yield from guarded(_read_day(opener, day[0], title, names), day[0])
        else:
            withheld.add(folder)
    if withheld:
        yield Remark(remark=f"Passed over DMs and private channels: {len(withheld):,}. --private reads them.")


def _load(opener: Opener, name: str, kind: TypeAdapter[T]) -> T:
    with opener(name) as file:
        try:
            return kind.validate_json(text_of(whole(file)))
        except ValidationError as error:
            raise Invalid(f"{name} is not as Slack writes it: {_cause(error)}") from None


def _read_day(opener: Opener, name: str, title: str, names: Mapping[str, str]) -> Pieces:
    said = []
    for number, row in enumerate(_load(opener, name, _ANY_LIST), start=1):
        try:
            message = _Message.model_validate(row)
        except ValidationError as error:
            yield LeftOut(name=f"{name}, message {number}", reason=_cause(error))
            continue
        if not _NOT_SAID.fullmatch(message.subtype or "") and (words := _words(message, names)):
            said.append((message.ts, spoken_line(_speaker(message, names), words)))
    if said:
        said.sort(key=lambda each: each[0])
        text = f"# {title}\n\n" + "".join(line for _, line in said)
        yield Piece(text, name, title, "chat", sent_at=datetime.fromtimestamp(int(said[0][0]), UTC))


def _speaker(message: _Message, names: Mapping[str, str]) -> str:
    known_as = (
        names.get(message.user or ""),
        message.user_profile.real_name if message.user_profile else None,
        message.username,
        message.bot_profile.name if message.bot_profile else None,
        message.user,
    )
    name = one_line(next(filter(None, known_as), "").replace(":", " ")).lstrip("@ ") or "Unknown"
    # No one in an export may pass for this office's person or one of its agents.
    return f"{name} (Slack)" if name.casefold() == PERSON_SPEAKER.casefold() else name


def _words(message: _Message, names: Mapping[str, str]) -> str:
    text = message.text or " ".join(each.text or each.fallback or "" for each in message.attachments)
    shared = (f"[file: {file.name}]" for file in message.files if file.name)
    return " ".join([unescape(_MARKUP.sub(partial(_spelt_out, names), text)), *shared]).strip()


def _spelt_out(names: Mapping[str, str], markup: re.Match[str]) -> str:
    target, label = markup.groups()
    if target[0] in "@#":
        return f"{target[0]}{names.get(target[1:]) or label or target[1:]}"
    if target[0] == "!":
        return label or f"@{target[1:]}"
    return f"{label} ({target})" if label and label not in target else label or target


def _cause(error: ValidationError) -> str:
    return invalid(error.errors()).message.lstrip(": ")
