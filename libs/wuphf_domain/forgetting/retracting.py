"""Forgetting that can be undone: one commit, on top of a history that stays."""

from wuphf_domain.forgetting.eraser import RETRACTED, Eraser
from wuphf_domain.forgetting.files import Redactor
from wuphf_domain.forgetting.purges import Erasure
from wuphf_domain.memory.editing import Memory, MemoryCommand
from wuphf_domain.memory.names import Ref
from wuphf_domain.memory.supersession import reinstate
from wuphf_domain.wiki.edits import Outcome
from wuphf_domain.wiki.paths import kind_of


def is_retracted_from(path: str, erasure: Erasure) -> bool:
    """What search reads. Logs are only ever appended to."""
    return path in erasure.paths or kind_of(path) is not None


class Retract(MemoryCommand):
    TYPE = "wuphf.memory.retract.v1"

    erasure: Erasure
    # Where it was found.
    entities: tuple[Ref, ...]
    files: tuple[str, ...]

    def carry_out(self, memory: Memory) -> Outcome:
        retired = sum(self._retire(memory, ref) for ref in self.entities)
        redactor = Redactor(Eraser(self.erasure, RETRACTED))
        present = {path: content for path in self.files if (content := memory.content(path)) is not None}
        for path, content in present.items():
            memory.put(path, redactor.file(path, content))
        subject = f"forget: retract (facts: {retired}, files: {len(present)})"
        return Outcome(subject, {"changes": str(retired + len(present))})

    def _retire(self, memory: Memory, ref: Ref) -> int:
        if not self.erasure.paths.isdisjoint(ref.log_paths):
            return 0
        statements, gone = list(memory.log(ref).statements.values()), self.erasure.fact_ids
        wrong = [each.row for each in statements if each.row.id in gone and each.was_ever_true]
        for row in wrong:
            memory.change(ref, "retire", row.id, valid_until=row.valid_from, reason="Retracted")
        for each in statements:
            if each.superseded_by in gone and each.row.id not in gone:
                reinstate(memory, ref, each)
        return len(wrong)
