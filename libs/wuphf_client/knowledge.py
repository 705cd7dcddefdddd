"""The routes of the wiki, its sources and facts, and search."""

import httpx2

from wuphf_client.calls import Call, get, once, post, request
from wuphf_client.connection import Endpoint
from wuphf_domain.answers.context import ContextPack, ContextQuery
from wuphf_domain.answers.lookup import Answer, LookupQuery
from wuphf_domain.errors import NotFound
from wuphf_domain.forgetting.purges import Findings, Purged, Retracted, Target
from wuphf_domain.memory.facts import ShownFact
from wuphf_domain.memory.graph import BriefSummary
from wuphf_domain.memory.lint import LintReport
from wuphf_domain.memory.lists import EntityList, ListQuery, Selection
from wuphf_domain.memory.recording import Claim, FactRecorded
from wuphf_domain.office.remembering import RECENT_MESSAGES
from wuphf_domain.text import one_line
from wuphf_domain.wiki.artifacts import Kept, Source
from wuphf_domain.wiki.imports import Import, Imported
from wuphf_domain.wiki.ingestion import Ingested, Upload
from wuphf_domain.wiki.search import Document, Found, SearchQuery
from wuphf_domain.wiki.writes import PageMode, Written


class KnowledgeCalls:
    @Endpoint
    def read(self, path: str) -> Call[tuple[str, str]]:
        """A file's text, and the version to name when replacing it."""
        return get("/wiki/read", {"path": path}).then(
            lambda file: (file.text, file.headers["ETag"].strip('"'))
        )

    @Endpoint
    def write(
        self,
        path: str,
        content: str,
        mode: PageMode = "create",
        *,
        commit_message: str = "",
        expected_sha: str | None = None,
        key: str | None = None,
    ) -> Call[Written]:
        body = {"path": path, "content": content, "mode": mode, "commit_message": commit_message}
        return post("/wiki/write", body | {"expected_sha": expected_sha}, key).giving(Written)

    @Endpoint
    def add_artifact(self, source: Source, *, key: str | None = None) -> Call[Kept]:
        return post("/artifacts", source.model_dump(mode="json"), key).giving(Kept)

    @Endpoint
    def ingest(self, upload: Upload, content: bytes, *, key: str | None = None) -> Call[Ingested]:
        """Have the office read a file."""
        query = upload.model_dump(mode="json", exclude_none=True)
        return request("POST", "/ingest", params=query, content=content, headers=once(key)).giving(Ingested)

    @Endpoint
    def remember(self, channel: str, *, last: int = RECENT_MESSAGES, key: str | None = None) -> Call[Kept]:
        return post("/remember", {"channel": channel, "last": last}, key).giving(Kept)

    @Endpoint
    def import_files(self, files: Import, *, key: str | None = None) -> Call[Imported]:
        return post("/wiki/import", files.model_dump(mode="json"), key).giving(Imported)

    @Endpoint
    def catalog(self, under: str = "") -> Call[list[Document]]:
        """The pages whose paths start with `under`."""
        return get("/wiki/catalog", {"under": under}).giving(list[Document], at="articles")

    @Endpoint
    def file_versions(self, folder: str) -> Call[dict[str, str]]:
        """The version of every file in a folder, by its path from there."""
        return get("/wiki/files", {"folder": folder}).giving(dict[str, str], at="versions")

    @Endpoint
    def search(self, query: SearchQuery) -> Call[Found]:
        return get("/search", query.model_dump(mode="json")).giving(Found)

    @Endpoint
    def lookup(self, query: LookupQuery) -> Call[Answer]:
        """The office limits how long its model may take."""
        return get("/wiki/lookup", query.model_dump(mode="json")).however_long().giving(Answer)

    @Endpoint
    def context(self, query: ContextQuery) -> Call[ContextPack]:
        return get("/context", query.model_dump(mode="json")).giving(ContextPack)

    @Endpoint
    def entities(self, query: ListQuery) -> Call[EntityList]:
        return get("/entity/list", query.model_dump(mode="json")).giving(EntityList)

    @Endpoint
    def entities_as_csv(self, query: Selection) -> Call[bytes]:
        return get("/entity/list.csv", query.model_dump(mode="json")).then(lambda file: file.content)

    @Endpoint
    def record_fact(self, claim: Claim, *, key: str | None = None) -> Call[FactRecorded]:
        return post("/entity/fact", claim.model_dump(mode="json"), key).giving(FactRecorded)

    @Endpoint
    def facts(
        self, kind: str, name: str, *, history: bool = False, as_of: str | None = None
    ) -> Call[list[ShownFact]]:
        def of_a_known_entity(response: httpx2.Response) -> httpx2.Response:
            if response.json()["entity"] is None:
                raise NotFound(f"Nothing of the kind '{kind}' has the name '{one_line(name, 80)}'.")
            return response

        query = {"kind": kind, "slug": name, "history": history, "as_of": as_of}
        return get("/entity/facts", query).then(of_a_known_entity).giving(list[ShownFact], at="facts")

    @Endpoint
    def briefs(self) -> Call[list[BriefSummary]]:
        return get("/entity/briefs").giving(list[BriefSummary], at="briefs")

    @Endpoint
    def ask_for_brief(self, kind: str, name: str) -> Call[None]:
        return post("/entity/brief/synthesize", {"entity_kind": kind, "entity_slug": name}).giving_nothing()

    @Endpoint
    def lint(self) -> Call[LintReport]:
        """The office limits how long its model may take."""
        return request("POST", "/wiki/lint/run").however_long().giving(LintReport)

    @Endpoint
    def retract(self, target: Target) -> Call[Retracted]:
        return post("/forget", target.model_dump()).however_long().giving(Retracted)

    @Endpoint
    def preview_purge(self, target: Target) -> Call[Findings]:
        return post("/forget/preview", target.model_dump()).however_long().giving(Findings)

    @Endpoint
    def purge(self, target: Target) -> Call[Purged]:
        return post("/forget/purge", target.model_dump()).however_long().giving(Purged)
