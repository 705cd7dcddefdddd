"""A person who does things at random. There are few names, so that the doings run into one another."""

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
LOGS = ("wiki/facts/person/ana.jsonl", "wiki/facts/people/bo.jsonl", "team/entities/people-ana.facts.jsonl")
DAYS = (None, "2024-01-05", "2025-06-01", "2025-06-01T12:00:00+02:00", "2031-01-01")


class RandomWork:
    def __init__(self, office, random):
        self._office, self._random, self._pick = office, random, random.choice
        self._channel = office.new_channel()
        self._messages, self._tasks = [office.say(self._channel, "Hello")], []
        self.do_open_task()

    @classmethod
    def kinds(cls):
        return [name for name in vars(cls) if name.startswith("do_")]

    def do_say(self):
        thread = self._pick([None, self._pick(self._messages)])
        words = f"{self._pick(['So', '@eng'])} {self._text()}"
        said = self._office.post("/messages", channel=self._channel, content=words, reply_to=thread)
        self._messages.append(said["id"])

    def do_react(self):
        choice = {"message_id": self._pick(self._messages[:2]), "emoji": self._pick("👍🎉")}
        self._try("/reactions", channel=self._channel, remove=self._random.random() < 0.4, **choice)

    def do_open_task(self):
        plan = {"owner": self._pick([None, "eng"]), "depends_on": self._tasks[-1:] * self._pick([0, 1])}
        if opened := self._try("/tasks", channel=self._channel, title=f"Task {len(self._tasks)}", **plan):
            self._tasks.append(opened["task"]["id"])

    def do_move_task(self):
        task = self._pick(self._tasks[-3:])
        for action in self._random.sample(["reassign", "block", "resume", "complete", "cancel"], 2):
            self._try("/tasks", action=action, id=task, owner="gtm", note="Because")

    def do_write(self):
        path, front = self._pick(PAGES), self._pick(["", "", "---\naliases: [Bo, Plan]\n---\n"])
        mode = self._pick(["replace", "append_section"]) if (self._office.wiki / path).exists() else "create"
        self._try("/wiki/write", path=path, content=front + self._text(), mode=mode)

    def do_delete(self):
        if path := self._any_file("team/**/*.md"):
            version = self._office.api.get("/wiki/read", params={"path": path}).headers.get("ETag")
            self._try("/wiki/delete", path=path, expected_sha=version)

    def do_note(self):
        self._try("/notebook/write", path="ideas.md", content=self._text(), mode="append_section")

    def do_keep_source(self):
        self._try("/artifacts", source="notes", text=self._text(), occurred_at=self._pick(DAYS))

    def do_record(self):
        name, company = self._pick(PEOPLE), self._pick(COMPANIES)
        job = {"predicate": "works_at", "object": company}
        claims = [
            {"fact": f"{name} works at [[{company}]].", **job},
            {"fact": f"{name} left {company}.", "negated": True, **job},
            {"fact": f"{name} likes number {self._random.randrange(9)}."},
        ]
        self._about(name, "fact", valid_from=self._pick(DAYS), **self._pick(claims))

    def do_retire_or_restore(self):
        name = self._pick(PEOPLE)
        query = {"kind": "people", "slug": name, "history": True}
        if facts := self._office.api.get("/entity/facts", params=query).json().get("facts"):
            route = self._pick(["fact/retire", "fact/retire", "fact/restore"])
            self._about(name, route, fact_id=self._pick(facts)["id"])

    def do_tend_entity(self):
        name, other = self._random.sample(PEOPLE, 2)
        ways = {"merge": {"into_slug": other}, "alias": {"alias": f"{name} Jr"}}
        route = self._pick([*ways, "unmerge", "brief/synthesize"])
        self._about(name, route, **ways.get(route, {}))

    def do_rename_by_hand(self):
        pattern, places = self._pick([("team/**/*.md", PAGES), ("wiki/facts/*/*.jsonl", LOGS)])
        if old := self._any_file(pattern):
            new = self._office.wiki / self._pick(places)
            new.parent.mkdir(parents=True, exist_ok=True)
            (self._office.wiki / old).replace(new)
            self._wait_for_commit()

    def do_damage_by_hand(self):
        """Any file of the office's own loses a line, gains one twice, or goes."""
        if path := self._any_file("wiki/**/*.*"):
            file = self._office.wiki / path
            lines = file.read_bytes().splitlines(keepends=True)
            at = self._random.randrange(len(lines) or 1)
            if left := self._pick([[], lines[:at] + lines[at + 1 :], lines + lines[at : at + 1]]):
                file.write_bytes(b"".join(left))
            else:
                file.unlink()
            self._wait_for_commit()

    def _wait_for_commit(self):
        wait_for(lambda: not self._office.git("--no-optional-locks", "status", "--porcelain"), "commit")

    def _any_file(self, pattern):
        wiki = self._office.wiki
        return self._pick(sorted(str(file.relative_to(wiki)) for file in wiki.glob(pattern)) or [None])

    def _text(self):
        return "\n".join(self._random.choices(LINES, k=self._random.randint(1, 6))) + "\nEnd.\n"

    def _about(self, name, route, **body):
        self._try(f"/entity/{route}", entity_kind="people", entity_slug=name, **body)

    def _try(self, route, **body):
        """A refusal is as good as any other outcome."""
        response = self._office.api.post(route, json=body)
        assert response.status_code < 500, response.text
        return response.json() if response.is_success else None
