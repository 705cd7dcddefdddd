"""A wiki in a dict, on which the memory's commands are planned as the writer plans them."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial

from wuphf_domain.memory.briefs import WriteBrief
from wuphf_domain.memory.editing import ARCHIVIST, Memory
from wuphf_domain.memory.entities import Directory
from wuphf_domain.memory.extracted import KeepFindings, Mark
from wuphf_domain.memory.extraction import Chunk
from wuphf_domain.memory.facts import contradictions, shown
from wuphf_domain.memory.grounding import Span
from wuphf_domain.memory.models import ModelAnswer
from wuphf_domain.memory.recording import Claim, RecordFact, checked
from wuphf_domain.memory.vetting import vet
from wuphf_domain.text import decode
from wuphf_domain.wiki.artifacts import Source, store_artifact
from wuphf_domain.wiki.writes import apply, version_of


def day(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def proposal(quote, subject, predicate, value, kind="value", **more):
    """A fact as a model gives it."""
    triplet = {"subject": subject, "predicate": predicate, "object": value}
    return {"quote": quote, "text": quote, "subject_kind": "person", "object_kind": kind, **triplet, **more}


def answer(*facts):
    return json.dumps({"facts": facts})


def job(wiki, date, company, quote=None, *, source=None, **more):
    """A source says where Ana works."""
    quote = quote or f"Ana works at {company}."
    return wiki.extract(date, source or quote, proposal(quote, "Ana", "works_at", company, "company", **more))


def whole(text, date="2026-03-11", **more):
    return Chunk(text, Span(0, len(text)), day(date), **more)


class Wiki:
    def __init__(self, files=None):
        self.files = {p: c if isinstance(c, bytes) else c.encode() for p, c in (files or {}).items()}
        self.now = day("2026-09-01")

    @property
    def directory(self):
        directory = Directory()
        for path in self.files:
            directory.note_file(path, partial(self.content, path))
        return directory

    def version(self, path):
        return version_of(self.files[path]) if path in self.files else None

    def content(self, path):
        return self.files.get(path)

    def text(self, path):
        return decode(self.files[path])

    def edit(self, path, old, new):
        assert old in self.text(path)
        self.files[path] = self.text(path).replace(old, new, 1).encode()

    def do(self, kind, /, by="you", **fields):
        self.now += timedelta(minutes=1)
        write, result = kind(author=by, at=self.now, **fields).plan(self)
        self._land(write)
        return result

    def about(self, kind, name="Ana", **fields):
        return self.do(kind, entity_kind="people", entity_slug=name, **fields)

    def record(self, fact, name="Ana", by="you", kind="people", **more):
        claim, _ = checked(Claim(entity_kind=kind, entity_slug=name, fact=fact, **more))
        return self.do(RecordFact, by, claim=claim)["fact_id"]

    def extract(self, date, text, *proposals, relayed_by=None, **about_source):
        stored = store_artifact(Source(source="notes", text=text, occurred_at=day(date)), "you", self.now)
        self._land(stored.write)
        chunk = whole(self.text(stored.path), date, **about_source)
        findings, refused = vet(ModelAnswer(text=answer(*proposals)), chunk)
        end = chunk.span.end
        mark = Mark(start=0, end=end, length=end, kept=len(findings), refused=refused, created_at=self.now)
        fields = {"source_type": None, "said_at": day(date), "relayed_by": relayed_by}
        self.do(KeepFindings, ARCHIVIST, artifact=stored.path, findings=findings, mark=mark, **fields)
        return stored.path

    def brief(self, *sentences, name="Ana"):
        entity = self.entity(name)
        self.do(WriteBrief, ARCHIVIST, entity=entity.ref, sentences=sentences, read_at="abcdef0123")
        return self.text(self.entity(name).path)

    def entity(self, name="Ana", kind="people"):
        return Memory(self, "you", self.now).find(kind, name)

    def facts(self, name="Ana", kind="people", **narrowing):
        return shown(Memory(self, "you", self.now).facts(self.entity(name, kind).ref), self.now, **narrowing)

    def texts(self, *named, **narrowing):
        return [fact.text for fact in self.facts(*named, **narrowing)]

    def disputes(self, name="Ana"):
        return [(a.text, b.text) for a, b in contradictions(self.facts(name), self.now)]

    def _land(self, write):
        for change in write.changes:
            if (content := apply(change, self.files.get(change.path))) is None:
                self.files.pop(change.path, None)
            else:
                self.files[change.path] = content
