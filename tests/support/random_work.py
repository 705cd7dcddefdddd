"""A person who does things at random. There are few names, so that the doings run into one another."""

from collections import Counter

from tests.support.repositories import put_files
from tests.support.waiting import wait_for

PEOPLE = ("Ana", "Ana Lima", "Bo", "Zoë")
COMPANIES = ("Acme", "Globex")
PAGES = (
    *("team/plan.md", "team/notes/plan.md", "team/notes/Café.md", "team/people/ana.md", "team/people/bo.md"),
    *("team/companies/acme.md", "team/playbooks/release.md"),
)
LINES = (
    *("# Plan", "# Ana", "## Steps", "", "", "The launch is in March.", "It was put off.", "- Ask [[ana]]"),
    *("See [[plan|the plan]] and [Acme](companies/acme.md).", "Ana: we ship on Friday", "发布在三月。"),
    *("1. Tag it\n2. Build it\n3. Ship it", "| a | b |\n|---|---|\n| 1 | 2 |", "A long line. " * 70),
)
DAYS = ("2024-01-05", "2025-06-01", "2025-06-01T12:00:00+02:00", "2031-01-01")


class RandomWork:
    def __init__(self, office, random):
        self.done = Counter()
        self._office, self._random, self._pick = office, random, random.choice
        self._channel = office.new_channel()
        self._messages, self._tasks = [office.say(self._channel, "Hello")], []

    @classmethod
    def kinds(cls):
        return [name for name in vars(cls) if name.startswith("do_")]

    def step(self, kind):
        self.done[kind] += bool(getattr(self, kind)())

    def do_say(self):
        thread = self._pick([None, self._pick(self._messages)])
        words = f"{self._pick(['So', '@eng'])} {self._text()}"
        said = self._post("/messages", channel=self._channel, content=words, reply_to=thread)
        self._messages.append(said["id"])
        return said

    def do_react(self):
        choice = {"message_id": self._pick(self._messages[:2]), "emoji": self._pick("👍🎉")}
        return self._post("/reactions", channel=self._channel, remove=self._random.random() < 0.4, **choice)

    def do_open_task(self):
        plan = {"owner": self._pick([None, "eng"]), "depends_on": self._tasks[-1:] * self._pick([0, 1])}
        if opened := self._post("/tasks", channel=self._channel, title=f"Task {len(self._tasks)}", **plan):
            self._tasks.append(opened["task"]["id"])
        return opened

    def do_move_task(self):
        action = self._pick(["reassign", "block", "resume", "complete", "cancel"])
        tasks = self._tasks[-3:]
        return tasks and self._post(
            "/tasks", action=action, id=self._pick(tasks), owner="gtm", note="Because"
        )

    def do_write(self):
        path, front = self._pick(PAGES), self._pick(["", "", "---\naliases: [Bo, Plan]\n---\n"])
        mode = self._pick(["replace", "append_section"]) if (self._office.wiki / path).exists() else "create"
        return self._post("/wiki/write", path=path, content=front + self._text(), mode=mode)

    def do_delete(self):
        path = self._pick(self._files("team/**/*.md") or PAGES)
        version = self._office.api.get("/wiki/read", params={"path": path}).headers.get("ETag")
        return version and self._post("/wiki/delete", path=path, expected_sha=version)

    def do_note(self):
        return self._post("/notebook/write", path="ideas.md", content=self._text(), mode="append_section")

    def do_keep_source(self):
        return self._post(
            "/artifacts", source="notes", text=f"Notes\n{self._text()}", occurred_at=self._day()
        )

    def do_record(self):
        name, company = self._pick(PEOPLE), self._pick(COMPANIES)
        claim = self._pick(
            [
                {"fact": f"{name} works at [[{company}]].", "predicate": "works_at", "object": company},
                {
                    "fact": f"{name} left {company}.",
                    "predicate": "works_at",
                    "object": company,
                    "negated": True,
                },
                {"fact": f"{name} likes number {self._random.randrange(9)}."},
            ]
        )
        return self._post(
            "/entity/fact", entity_kind="people", entity_slug=name, valid_from=self._day(), **claim
        )

    def do_retire_or_restore(self):
        name = self._pick(PEOPLE)
        found = self._office.api.get(
            "/entity/facts", params={"kind": "people", "slug": name, "history": True}
        )
        facts = found.json().get("facts")
        route = self._pick(["/entity/fact/retire", "/entity/fact/retire", "/entity/fact/restore"])
        return facts and self._post(
            route, entity_kind="people", entity_slug=name, fact_id=self._pick(facts)["id"]
        )

    def do_name_entity(self):
        name, other = self._random.sample(PEOPLE, 2)
        route, more = self._pick(
            [
                ("merge", {"into_slug": other}),
                ("unmerge", {}),
                ("alias", {"alias": f"{name} Jr"}),
                ("brief/synthesize", {}),
            ]
        )
        return self._post(f"/entity/{route}", entity_kind="people", entity_slug=name, **more)

    def do_rename_by_hand(self):
        wiki = self._office.wiki
        old = self._pick(self._files(self._pick(["team/**/*.md", "wiki/facts/*/*.jsonl"])) or [None])
        new = old and (
            self._pick(PAGES)
            if old.endswith(".md")
            else f"wiki/facts/people/{self._pick(['ana', 'bo'])}.jsonl"
        )
        if old:
            (wiki / new).parent.mkdir(parents=True, exist_ok=True)
            (wiki / old).replace(wiki / new)
        return old and self._committed()

    def do_damage_by_hand(self):
        """Any file of the office's own loses a line, gains one twice, or goes."""
        if not (files := self._files("wiki/**/*.*")):
            return False
        path = self._pick(files)
        lines = (self._office.wiki / path).read_text().splitlines(keepends=True)
        at = self._random.randrange(len(lines) or 1)
        if left := self._pick([[], lines[:at] + lines[at + 1 :], lines + lines[at : at + 1]]):
            put_files(self._office.wiki, {path: "".join(left)})
        else:
            (self._office.wiki / path).unlink()
        return self._committed()

    def _committed(self):
        return wait_for(
            lambda: not self._office.git("--no-optional-locks", "status", "--porcelain"), "commit"
        )

    def _files(self, pattern):
        return sorted(str(file.relative_to(self._office.wiki)) for file in self._office.wiki.glob(pattern))

    def _text(self):
        return "\n".join(self._random.choices(LINES, k=self._random.randint(1, 6))) + "\nEnd.\n"

    def _day(self):
        return self._pick([None, *DAYS])

    def _post(self, route, **body):
        """A refusal is as good as any other outcome."""
        response = self._office.api.post(route, json=body)
        assert response.status_code < 500, response.text
        return response.is_success and (response.json() or True)
