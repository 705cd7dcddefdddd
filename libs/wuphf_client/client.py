from collections.abc import Sequence

from wuphf_client.connection import once
from wuphf_client.forgetting import ForgettingCalls
from wuphf_client.learning import LearningCalls
from wuphf_client.team import TeamCalls
from wuphf_domain.answers.context import ContextPack, ContextQuery
from wuphf_domain.answers.lookup import Answer, LookupQuery
from wuphf_domain.errors import NotFound
from wuphf_domain.memory.facts import ShownFact
from wuphf_domain.memory.graph import BriefSummary
from wuphf_domain.memory.lint import LintReport
from wuphf_domain.memory.lists import EntityList, ListQuery, Selection
from wuphf_domain.memory.recording import Claim, FactRecorded
from wuphf_domain.office.messages import Message
from wuphf_domain.office.remembering import RECENT_MESSAGES
from wuphf_domain.operations import FailedJob, FailedJobDetail, Health, ModelState, RebuildProgress
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import Kept, Source
from wuphf_domain.wiki.history import FileVersions
from wuphf_domain.wiki.imports import Import, Imported
from wuphf_domain.wiki.ingestion import Ingested, Upload
from wuphf_domain.wiki.mirrors import MirrorState
from wuphf_domain.wiki.search import Document, Found, SearchQuery
from wuphf_domain.wiki.writes import PageMode, Written


class OfficeClient(TeamCalls, LearningCalls, ForgettingCalls):
    """Every failure is an `OfficeError`. After `Unavailable`, repeat a call with the same `key`."""

    def status(self) -> Health:
        return Health.model_validate(self._get("/status").json())

    def model(self) -> ModelState:
        return ModelState.model_validate(self._get("/model").json())

    def rebuild(self) -> None:
        """Begin to fill new projections. The old ones answer until `rebuild_progress` has ended."""
        self._post("/rebuild", {})

    def rebuild_progress(self) -> RebuildProgress:
        return RebuildProgress.model_validate(self._get("/rebuild").json())

    def mirror(self) -> MirrorState:
        return MirrorState.model_validate(self._get("/mirror").json())

    def post_message(
        self, channel: str, content: str, *, reply_to: int | None = None, key: str | None = None
    ) -> int:
        message = {"channel": channel, "content": content, "reply_to": reply_to}
        return int(self._post("/messages", message, key)["id"])

    def messages(self, channel: str, *, limit: int = 50, since_id: int | None = None) -> list[Message]:
        found = self._get("/messages", {"channel": channel, "limit": limit, "since_id": since_id})
        return [Message.model_validate(message) for message in found.json()["messages"]]

    def read(self, path: str) -> tuple[str, str]:
        """A file's text, and the version to name when replacing it."""
        file = self._get("/wiki/read", {"path": path})
        return file.text, file.headers["ETag"].strip('"')

    def write(
        self,
        path: str,
        content: str,
        mode: PageMode = "create",
        *,
        commit_message: str = "",
        expected_sha: str | None = None,
        key: str | None = None,
    ) -> Written:
        body = {"path": path, "content": content, "mode": mode, "commit_message": commit_message}
        return Written.model_validate(self._post("/wiki/write", body | {"expected_sha": expected_sha}, key))

    def add_artifact(self, source: Source, *, key: str | None = None) -> Kept:
        return Kept.model_validate(self._post("/artifacts", source.model_dump(mode="json"), key))

    def ingest(self, upload: Upload, content: bytes, *, key: str | None = None) -> Ingested:
        """Have the office read a file."""
        query = upload.model_dump(mode="json", exclude_none=True)
        request = self._http.build_request(
            "POST", "/ingest", params=query, content=content, headers=once(key)
        )
        return Ingested.model_validate(self._send(request).json())

    def remember(self, channel: str, *, last: int = RECENT_MESSAGES, key: str | None = None) -> Kept:
        return Kept.model_validate(self._post("/remember", {"channel": channel, "last": last}, key))

    def import_files(self, files: Import, *, key: str | None = None) -> Imported:
        return Imported.model_validate(self._post("/wiki/import", files.model_dump(mode="json"), key))

    def catalog(self, under: str = "") -> list[Document]:
        """The pages whose paths start with `under`."""
        found = self._get("/wiki/catalog", {"under": under}).json()
        return [Document.model_validate(page) for page in found["articles"]]

    def file_versions(self, folder: str) -> dict[str, str]:
        """The version of every file in a folder, by its path from there."""
        return FileVersions.model_validate(self._get("/wiki/files", {"folder": folder}).json()).versions

    def search(self, query: SearchQuery) -> Found:
        return Found.model_validate(self._get("/search", query.model_dump(mode="json")).json())

    def lookup(self, query: LookupQuery) -> Answer:
        """The office limits how long its model may take."""
        asked = query.model_dump(mode="json", exclude_none=True)
        request = self._http.build_request("GET", "/wiki/lookup", params=asked, timeout=None)
        return Answer.model_validate(self._send(request).json())

    def context(self, query: ContextQuery) -> ContextPack:
        return ContextPack.model_validate(self._get("/context", query.model_dump(mode="json")).json())

    def entities(self, query: ListQuery) -> EntityList:
        return EntityList.model_validate(self._get("/entity/list", query.model_dump(mode="json")).json())

    def entities_as_csv(self, query: Selection) -> bytes:
        return self._get("/entity/list.csv", query.model_dump(mode="json")).content

    def record_fact(self, claim: Claim, *, key: str | None = None) -> FactRecorded:
        return FactRecorded.model_validate(self._post("/entity/fact", claim.model_dump(mode="json"), key))

    def facts(
        self, kind: str, name: str, *, history: bool = False, as_of: str | None = None
    ) -> list[ShownFact]:
        query = {"kind": kind, "slug": name, "history": history, "as_of": as_of}
        found = self._get("/entity/facts", query).json()
        if found["entity"] is None:
            raise NotFound(f"Nothing of the kind '{kind}' has the name '{one_line(name, 80)}'.")
        return [ShownFact.model_validate(fact) for fact in found["facts"]]

    def briefs(self) -> list[BriefSummary]:
        return [BriefSummary.model_validate(brief) for brief in self._get("/entity/briefs").json()["briefs"]]

    def ask_for_brief(self, kind: str, name: str) -> None:
        self._post("/entity/brief/synthesize", {"entity_kind": kind, "entity_slug": name})

    def lint(self) -> LintReport:
        """The office limits how long its model may take."""
        request = self._http.build_request("POST", "/wiki/lint/run", timeout=None)
        return LintReport.model_validate(self._send(request).json())

    def dead_letters(self) -> list[FailedJob]:
        return [FailedJob.model_validate(each) for each in self._get("/dead-letters").json()["dead_letters"]]

    def dead_letter(self, number: int) -> FailedJobDetail:
        return FailedJobDetail.model_validate(self._get(f"/dead-letters/{number}").json())

    def retry_dead_letters(self, ids: Sequence[int]) -> None:
        self._post("/dead-letters/retry", {"ids": ids})

    def drop_dead_letters(self, ids: Sequence[int]) -> None:
        self._post("/dead-letters/drop", {"ids": ids})
