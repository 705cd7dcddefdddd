"""All that is known of one entity, as the wiki-writer tells it from the last commit."""

from datetime import datetime

from wuphf_domain.memory.briefs import BriefMark, citable, counts, mark_of
from wuphf_domain.memory.editing import Memory, WikiView
from wuphf_domain.memory.entities import Entity
from wuphf_domain.memory.facts import Fact
from wuphf_domain.memory.names import Kind, Name
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.payloads import Payload, Value


class ReadDossier(Payload):
    TYPE = "wuphf.memory.read-dossier.v1"

    kind: Kind
    name: Name
    citable_only: bool = False

    @property
    def subject(self) -> str:
        return "wiki.read.dossier"


class Dossier(Value):
    commit: str
    entity: Entity
    merged: tuple[Entity, ...]
    facts: tuple[Fact, ...]
    fact_count: int
    change_count: int
    mark: BriefMark


def dossier(wiki: WikiView, commit: str, question: ReadDossier, now: datetime) -> Dossier:
    memory = Memory(wiki, SYSTEM, now)
    entity = memory.find(question.kind, question.name)
    fact_count, change_count = counts(memory, entity.ref)
    return Dossier(
        commit=commit,
        entity=entity,
        merged=tuple(filter(None, map(wiki.directory.get, wiki.directory.group(entity.ref)[1:]))),
        facts=tuple(citable(memory, entity.ref) if question.citable_only else memory.facts(entity.ref)),
        fact_count=fact_count,
        change_count=change_count,
        mark=mark_of(memory, entity).model_copy(update={"digests": ()}),
    )
