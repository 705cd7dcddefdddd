"""`wuphf chat` against an office that answers only when the test lets it."""

import asyncio

from textual import events

from tests.support.waiting import eventually
from wuphf_cli.terminal.app import Chat
from wuphf_client import Invalid, Unavailable


class SlowOffice:
    def __init__(self, *faults):
        self.faults, self.posts, self.answers = list(faults), [], asyncio.Event()

    async def events(self, after):
        await asyncio.Event().wait()
        yield

    async def post_message(self, channel, content, reply_to, key):
        self.posts.append((content, key))
        await self.answers.wait()
        if self.faults:
            raise self.faults.pop()


def type_at_once(app, text):
    for character in text:
        app.post_message(events.Key("enter" if character == "\n" else character, character))


async def test_lines_that_are_typed_ahead_stay_apart_and_go_once_each():
    office = SlowOffice(Unavailable("The reply was lost."))
    async with (app := Chat(office, "general")).run_test():
        composer = app.query_one("Composer")
        type_at_once(app, "one\ntwo\nthr")
        await eventually(lambda: composer.text == "thr" and app.unsent == ["one", "two"])
        office.answers.set()
        await eventually(lambda: not app.unsent)

        assert [content for content, _ in office.posts] == ["one", "one", "two"]
        assert (len(set(office.posts)), composer.text) == (2, "thr")


async def test_a_refused_message_comes_back_to_the_box():
    (office := SlowOffice(Invalid("Too long."))).answers.set()
    async with (app := Chat(office, "general")).run_test():
        type_at_once(app, "one\n")
        await eventually(lambda: office.posts and not app.unsent)

        assert app.query_one("Composer").text == "one"


async def test_a_new_line_keeps_its_place_and_quit_is_not_said_to_the_team():
    async with (app := Chat(SlowOffice(), "general")).run_test():
        type_at_once(app, "a")
        app.post_message(events.Key("ctrl+j", None))
        type_at_once(app, "bcd\n/quit\n")
        await eventually(lambda: app.return_code == 0)

    assert app.unsent == ["a\nbcd"]
