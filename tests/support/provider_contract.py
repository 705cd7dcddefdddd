"""What every provider must do. A suite inherits it, and has the fixtures `kind` and `user_folder`."""

import asyncio
import json
import os
import threading
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.assignments import (
    PREFIX,
    QUESTION,
    assignment,
    clean_environment,
    nobody_listening,
    provider_on,
)
from tests.support.scripted_model import Drip, Fail, Garble, Hold, Say, Use, offered, scripted_model
from tests.support.tool_server import tool_server
from tests.support.waiting import eventually
from wuphf_domain.errors import Unavailable
from wuphf_providers.provider import Finish, NoModel, UsageLimit


def prefix_of(request):
    """All that comes before the packet. Codex gives each item a new id, which the model does not see."""
    items = request.get("messages") or request["input"]
    before = items[: [item.get("role") for item in items].index("user")]
    unnamed = [{name: value for name, value in item.items() if name != "id"} for item in before]
    return json.dumps([request.get("tools"), request.get("system"), request.get("instructions"), unnamed])


class WithServers:
    @pytest.fixture(autouse=True)
    def environment(self, user_folder):
        with clean_environment(user_folder, os.environ["PATH"]) as variables:
            yield variables

    @pytest.fixture
    def model(self):
        with scripted_model() as server:
            yield server

    @pytest.fixture
    def tools(self):
        with tool_server() as server:
            yield server


class ProviderContract(WithServers):
    @pytest.fixture
    def provider(self, model, kind, environment):
        return provider_on(model.url, kind)

    async def test_a_turn_calls_tools_learns_of_a_refusal_and_answers(self, provider, model, tools):
        model.will(Use("team_broadcast", content="née"), Use("team_wiki_search"), Drip("In ", "March", "."))
        # The last step that it is allowed is enough for the answer.
        turn = assignment(tools, max_steps=3)

        assert await provider.run(turn) == Finish(text="In March.")

        assert tools.calls == [("team_broadcast", {"content": "née"}), ("team_wiki_search", {})]
        assert "Done with née" in json.dumps(model.requests[1], ensure_ascii=False)
        assert "Give some content" in json.dumps(model.requests[2])
        assert ("".join(turn.progress.pieces), turn.progress.tokens) == ("In March.", (300, 21))

    async def test_two_turns_share_their_prefix(self, provider, model, tools):
        model.will(Say("One"), Say("Two"))

        await provider.run(assignment(tools, "First question"))
        await provider.run(assignment(tools, "Another, longer question", agent="eng"))

        first, second = map(prefix_of, model.requests)
        assert (first, first.count(PREFIX)) == (second, 1)
        assert model.requests[1].size < 5000

    async def test_a_slow_answer_shows_life_and_a_cancelled_turn_is_counted(self, provider, model, tools):
        rest = threading.Event()
        model.will(Use("team_broadcast", content="x"), slow := Hold(Drip("Well", ", yes.", until=rest)))
        turn = assignment(tools)
        running = asyncio.create_task(provider.run(turn))
        await eventually(lambda: slow.reached.is_set() and turn.progress.tokens[0] >= 100)
        stirs = turn.progress.stirs

        slow.released.set()
        await eventually(lambda: turn.progress.stirs > stirs)
        running.cancel()

        with pytest.raises(asyncio.CancelledError):
            await running
        assert turn.progress.tokens >= (100, 7)
        rest.set()

    async def test_a_turn_stops_at_its_limit_of_steps(self, provider, model, tools, kind):
        model.acting = lambda _: Use("team_wiki_search", content=str(len(model.requests)))
        turn = assignment(tools, max_steps=2)

        assert await provider.run(turn) == Finish(
            problem="I reached the limit of 2 steps (`max_steps`, or for a task `max_task_steps`)."
        )

        assert turn.progress.tokens == (200, 14)
        # Codex can only be stopped from outside, and may have begun more by then.
        assert len(model.requests) == 2 or kind == "codex"

    async def test_a_refused_token_is_not_a_success(self, provider, model, tools):
        model.will(Say("From nothing"))

        with pytest.raises(Unavailable):
            await provider.run(assignment(tools, token="stale"))

    async def test_nor_is_one_that_is_refused_halfway(self, provider, model, tools):
        def acting(_):
            tools.token = "another"
            return Use("team_broadcast", content="x") if len(model.requests) == 1 else Say("Posted")

        model.acting = acting

        with pytest.raises(Unavailable):
            await provider.run(assignment(tools))

    async def test_a_refused_key_says_what_to_set(self, provider, model, tools):
        model.acting = lambda _: Fail(401)

        with pytest.raises(NoModel, match="_API_KEY"):
            await provider.run(assignment(tools))

    async def test_a_rate_limit_is_not_waited_out(self, provider, model, tools, kind):
        model.acting = lambda _: Fail(429, headers={"Retry-After": "40"})
        asked = datetime.now(UTC)

        with pytest.raises(UsageLimit, match="usage limit") as limit:
            await provider.run(assignment(tools))

        assert len(model.requests) == 1
        # Codex does not pass that header on.
        assert kind == "codex" or limit.value.resets_at >= asked + timedelta(seconds=40)

    @pytest.mark.parametrize(
        ("step", "said"),
        [
            (Fail(500), "Ask again"),
            (Garble("<html>Sign in to the wifi</html>"), "Ask again"),
            (Fail(400, "prompt is too long: 300000 tokens > 200000 maximum"), "context is full"),
        ],
        ids=["500", "garbage", "context"],
    )
    async def test_a_failure_has_a_next_step(self, provider, model, tools, step, said):
        model.acting = lambda _: step

        finish = await provider.run(assignment(tools))

        assert (finish.text, said in finish.problem) == ("", True), finish

    async def test_a_server_that_is_down_says_what_to_check(self, kind, tools):
        with nobody_listening() as url, pytest.raises(NoModel, match="BASE_URL"):
            await provider_on(url, kind).run(assignment(tools))

    async def test_a_question_is_answered_to_its_schema_with_no_tools(self, provider, model, kind):
        people = [{"name": "Mara"}]
        said, asked = Say(json.dumps({"people": people})), []
        model.will(*([Use("StructuredOutput", people=people)] if kind == "claude-code" else []), said)
        model.answering["extractor"] = lambda data: asked.append(data) or said

        answer = await provider.answer(QUESTION)

        assert (json.loads(answer.text), answer.usage.input_tokens) == ({"people": people}, 100)
        if not asked:
            assert set(offered(model.requests[0])) <= {"StructuredOutput"}
            assert "additionalProperties" in json.dumps(model.requests[0])
