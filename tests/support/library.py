"""Skills for tests, and a wiki in a dict that notes changes to them as the writer does."""

import json

from tests.support.memory import Wiki
from wuphf_domain.learning.admission import check_admission
from wuphf_domain.learning.decisions import Decide
from wuphf_domain.learning.noting import Hand, NoteChange
from wuphf_domain.learning.places import Shelves, text_owner
from wuphf_domain.learning.reading import Reader
from wuphf_domain.learning.runs import RecordRun, RunReport
from wuphf_domain.learning.skills import ListSkills, LoadSkill
from wuphf_domain.wiki.writes import version_of, write_text


def skill_text(name, body="1. Do it.\n", description=None):
    return f"---\nname: {name}\ndescription: {description or f'Use it for {name}.'}\n---\n\n{body}"


def listing(key, *items):
    """As a model answers."""
    return json.dumps({key: items})


class Shelf(Wiki):
    def __init__(self, files=None):
        super().__init__(files)
        self._blobs = {}

    @property
    def shelves(self):
        shelves = Shelves()
        for path in self.files:
            shelves.note(path, is_there=True)
        return shelves

    def blob(self, version):
        self._blobs |= {version_of(content): content for content in self.files.values()}
        return self._blobs.get(version)

    def write(self, path, text, by="you", is_from_outside=False):
        write = write_text(by, path, text, "replace", "", None)
        check_admission(write.model_copy(update={"is_from_outside": is_from_outside}), self)
        self._land(write)
        self.note(
            text_owner(path),
            Hand(actor=by, is_of_office=True, is_from_outside=is_from_outside, paths=(path,)),
        )

    def note(self, name, *hands):
        self.do(NoteChange, "archivist", name=name, hands=hands)

    def decide(self, name, decision, by="you", **more):
        self.do(Decide, by, name=name, decision=decision, is_lead=by == "ceo", **more)
        return self.skill(name).status

    def run(self, name, outcome, summary):
        run_id = f"run{int(self.now.timestamp())}"
        self.do(RecordRun, "eng", id=run_id, report=RunReport(slug=name, outcome=outcome, summary=summary))
        return run_id

    def ask(self, question):
        (reader := Reader()).catch_up(self, self.shelves.names, self.now)
        return reader.answer(question, self, self.now)

    def skill(self, name):
        return self.ask(ListSkills(name=name)).skills[0]

    def served(self, name):
        return self.ask(LoadSkill(name=name)).instructions

    def _land(self, write):
        self.blob("")
        super()._land(write)
