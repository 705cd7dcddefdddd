"""Clients that write and post without pause, and repeat each request until it is acknowledged."""

import itertools
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from tests.support.office import unique
from tests.support.waiting import wait_for

CLIENTS = "abc"


class Load:
    def __init__(self, office):
        self._office = office
        self._channel, self._log = office.new_channel(), f"team/{unique('log')}.md"
        self._acknowledged = []
        self._stop = threading.Event()
        self.refusals = set()

    def wait_for_progress(self):
        enough = len(self._acknowledged) + 2 * len(CLIENTS)
        wait_for(lambda: len(self._acknowledged) > enough, "progress")

    def _client(self, name):
        for number in itertools.takewhile(lambda _: not self._stop.is_set(), itertools.count()):
            mark = f"{self._channel}{name}{number}"
            self._insist("/wiki/write", mark, path=self._log, content=mark, mode="append_section")
            self._insist("/messages", mark, channel=self._channel, content=mark)
            self._acknowledged.append(mark)

    def _insist(self, route, key, **body):
        def is_acknowledged():
            answer = self._office.api.post(route, json=body, headers={"Idempotency-Key": key})
            if not answer.is_success:
                self.refusals.add((answer.status_code, answer.text))
            return answer.is_success

        wait_for(is_acknowledged, key)

    def _check(self):
        office, chat, since = self._office, Counter(), 0
        office.settle()
        while page := office.get("/messages", channel=self._channel, since_id=since, limit=500)["messages"]:
            chat.update(message["content"] for message in page if message["from"] == "you")
            since = page[-1]["id"]
        written = office.api.get("/wiki/read", params={"path": self._log}).raise_for_status().text
        acknowledged = Counter(self._acknowledged)
        for place, found in {"Chat": chat, "The wiki": Counter(written.split())}.items():
            lost, extra = list(acknowledged - found), list(found - acknowledged)
            assert found == acknowledged, f"{place} lacks {lost}, and has too many of {extra}."
        assert {hit["type"] for hit in office.search(self._acknowledged[-1])} >= {"page", "message"}
        assert [refusal for refusal in self.refusals if refusal[0] != 503] == []
        assert office.get("/status")["dead_letters"] == 0

    def check_repository(self):
        office = self._office
        commits = [e["data"]["commit"] for e in office.events() if self._log in e["data"].get("paths", ())]
        assert commits == office.git("rev-list", "--reverse", "HEAD", "--", self._log).split()
        assert (office.wiki / self._log).read_text().split()[-1] in self._acknowledged
        assert office.git("status", "--porcelain") == ""


@contextmanager
def under_load(office):
    """On leaving, the office has to come to rest with all that it acknowledged, once."""
    load = Load(office)
    with ThreadPoolExecutor(len(CLIENTS)) as pool:
        clients = [pool.submit(load._client, name) for name in CLIENTS]
        try:
            load.wait_for_progress()
            yield load
            load.wait_for_progress()
        finally:
            load._stop.set()
    for finished in clients:
        finished.result()
    load._check()
