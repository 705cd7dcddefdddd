"""An office whose agents follow a script, however many turns run at once."""

import json
import re
from contextlib import contextmanager

from tests.support.office import running_office, unique
from tests.support.repositories import commit_by_hand
from tests.support.scripted_model import Say, scripted_model


class Turn:
    """One request to the model, as the agent that it is for would see it."""

    def __init__(self, request):
        self.prefix, self.packet = (message["content"] for message in request["messages"][:2])
        self.agent = re.match(r"You are @([\w-]+)", self.prefix)[1]
        self.tools = [tool["function"]["name"] for tool in request.get("tools", ())]
        self.results = [message["content"] for message in request["messages"] if message["role"] == "tool"]
        self.new = self.packet.partition("for you to answer:")[2]
        described = re.search(r"^The task of this thread:\n(.*)", self.packet, re.MULTILINE)
        self.task = json.loads(described[1]) if described else {}
        self.status, self.title = self.task.get("status"), self.task.get("title")
        self.model = request["model"]


class Team:
    def __init__(self, office, model):
        self.office, self.model = office, model

    def follows(self, script):
        """`script` gives all the steps of a turn. When they run out, the agent ends with no text."""

        def act(request):
            turn = Turn(request)
            steps = script(turn) or []
            return steps[len(turn.results)] if len(turn.results) < len(steps) else Say("")

        self.model.requests, self.model.acting = [], act

    @property
    def requests(self):
        return [Turn(request) for request in self.model.requests]

    @property
    def turns(self):
        return [turn for turn in self.requests if not turn.results]

    @property
    def results(self):
        """Each tool's answer, once."""
        return [turn.results[-1] for turn in self.requests if turn.results]

    def open(self, title, **fields):
        return self.office.post("/tasks", title=title, **fields)["task"]["id"]

    def move(self, task_id, action, **fields):
        return self.office.post("/tasks", action=action, id=task_id, **fields)["task"]

    def task(self, task_id):
        return self.office.get(f"/tasks/{task_id}")["task"]

    def tasks(self, channel):
        return self.office.get("/tasks", channel=channel, include_done=True)["tasks"]

    def pending(self):
        return self.office.get("/requests")["pending"]

    def notices(self, channel, holding=""):
        return [text for sender, text in self.office.said(channel) if sender == "system" and holding in text]

    def command(self, channel, words):
        """What the office answers."""
        return "\n".join(text for sender, text in self.office.ask(channel, words) if sender == "system")

    @contextmanager
    def configured(self, **settings):
        self.office.post("/config", **settings)
        try:
            yield
        finally:
            self.office.post("/config", **dict.fromkeys(settings))

    def add_repo(self, folder, files, **settings):
        """Its name in the office."""
        commit_by_hand(folder, files)
        return self.office.post("/repos", name=unique("repo"), path=str(folder), **settings)["repo"]["name"]


@contextmanager
def scripted_team(home, outside, *flags, environment=None, **options):
    with scripted_model() as model:
        settings = {"WUPHF_OLLAMA_BASE_URL": f"{model.url}/v1", "WUPHF_OLLAMA_MODEL": "scripted"}
        with running_office(
            home,
            outside,
            "--provider",
            "ollama",
            *flags,
            environment=settings | (environment or {}),
            **options,
        ) as office:
            yield Team(office, model)
