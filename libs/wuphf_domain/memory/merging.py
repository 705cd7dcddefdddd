"""Aliases and merges. A merge moves no fact and removes no word, which is why it can be undone."""

import re
from contextlib import suppress
from itertools import product
from typing import Literal

from pydantic import ValidationError

from wuphf_domain.errors import Conflict, Invalid
from wuphf_domain.memory.editing import EntityCommand, Memory
from wuphf_domain.memory.entities import aliases_in
from wuphf_domain.memory.names import Kind, Name, Ref
from wuphf_domain.memory.rows import Moment
from wuphf_domain.memory.supersession import clash, dispute, one_for_each_claim
from wuphf_domain.payloads import Value
from wuphf_domain.text import lines_of
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.front_matter import body_of, with_keys

MERGE_LOG = "wiki/merges.jsonl"
_REDIRECT_LINE = re.compile(r"^Merged into \[\[[^\]]+\]\]\.\r?\n(?:\r?\n)?", re.MULTILINE)


class MergeRow(Value):
    op: Literal["merge", "unmerge"]
    entity: str
    into: str
    created_at: Moment
    created_by: str


def read_merges(log: str) -> list[MergeRow]:
    rows = []
    for line in lines_of(log):
        with suppress(ValidationError):
            rows.append(MergeRow.model_validate_json(line))
    return rows


class AddAlias(EntityCommand):
    TYPE = "wuphf.memory.add-alias.v1"

    alias: Name

    def carry_out(self, memory: Memory) -> Outcome:
        entity, bearers = self.entity(memory), memory.named(self.entity_kind, self.alias)
        if not bearers:
            path, page = memory.page(entity)
            memory.put(path, with_keys(page, {"aliases": [*aliases_in(page), self.alias]}))
        elif entity not in bearers:
            raise Conflict(f"'{self.alias}' already names {bearers[0].ref}. If they are one, merge them.")
        return Outcome(f"entity: give {entity.ref} an alias", {})


class MergeEntities(EntityCommand):
    TYPE = "wuphf.memory.merge-entities.v1"

    into_kind: Kind | None
    into_slug: Name

    def carry_out(self, memory: Memory) -> Outcome:
        merged = self.entity(memory)
        survivor = memory.find(self.into_kind or self.entity_kind, self.into_slug)
        if merged == survivor:
            raise Invalid(f"Both names already lead to {survivor.ref}.")
        path, page = memory.page(merged)
        body = body_of(page)
        redirected = f"{page.removesuffix(body)}Merged into [[{survivor.ref}]].\n\n{body}"
        other_kind = None if survivor.kind == merged.kind else survivor.kind
        memory.put(
            path, with_keys(redirected, {"canonical_slug": survivor.slug, "canonical_kind": other_kind})
        )
        if survivor.path is None:
            memory.put(*memory.page(survivor))
        _log(memory, "merge", merged.ref, survivor.ref)
        # Nothing is retired on the strength of a merge, which may be wrong.
        ours, theirs = (
            one_for_each_claim(
                each
                for each in memory.statements(ref).values()
                if each.predicate and each.holds_after(self.at)
            )
            for ref in (merged.ref, survivor.ref)
        )
        for one, other in product(ours, theirs):
            if clash(memory, one, other):
                dispute(memory, one, other)
        return Outcome(f"entity: merge {merged.ref} into {survivor.ref}", {})


class UnmergeEntity(EntityCommand):
    """Facts that were learned since the merge stay with the survivor."""

    TYPE = "wuphf.memory.unmerge-entity.v1"

    def carry_out(self, memory: Memory) -> Outcome:
        bearers = memory.directory.bearers(self.entity_kind, self.entity_slug)
        merged = next((each for each in bearers if each.merged_into), None)
        if merged is None or merged.merged_into is None:
            raise Conflict(f"'{self.entity_slug}' is not merged into another entity.")
        path, page = memory.page(merged)
        own_again = {"canonical_slug": merged.slug, "canonical_kind": None}
        memory.put(path, with_keys(_REDIRECT_LINE.sub("", page, count=1), own_again))
        _log(memory, "unmerge", merged.ref, merged.merged_into)
        leaving, together = (
            memory.statements(merged.ref),
            memory.statements(memory.directory.survivor(merged.ref)),
        )
        for fact_id, each in together.items():
            across = {
                other
                for other in (*each.disputed, each.superseded_by or "")
                if other in together and (other in leaving) != (fact_id in leaving)
            }
            if each.superseded_by in across:
                memory.change(each.entity, "restore", fact_id)
            for other in sorted(across & each.disputed):
                dispute(memory, each, together[other], "settle")
        return Outcome(f"entity: part {merged.ref} from {merged.merged_into}", {})


def _log(memory: Memory, op: Literal["merge", "unmerge"], entity: Ref, into: Ref) -> None:
    row = MergeRow(op=op, entity=str(entity), into=str(into), created_at=memory.now, created_by=memory.actor)
    memory.append(MERGE_LOG, row)
