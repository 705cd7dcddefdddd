"""The providers that speak HTTP, against a scripted model and a real MCP server, with no office."""

import json
from datetime import UTC, datetime

import pytest

from tests.support.assignments import PREFIX, QUESTION, assignment, nobody_listening, provider_on
from tests.support.provider_contract import ProviderContract, WithServers
from tests.support.scripted_model import Drip, Fail, Garble, Say, Use, offered
from wuphf_domain.errors import Unavailable
from wuphf_domain.office.runtimes import Runtime
from wuphf_providers import choose, office_tools
from wuphf_providers.provider import Finish, NoModel, UsageLimit


@pytest.fixture
def user_folder(tmp_path):
    return tmp_path


@pytest.mark.parametrize("kind", ["ollama", "anthropic"])
class TestEachDialect(ProviderContract):
    async def test_many_small_deltas_become_few_pieces(self, provider, model, tools):
        model.will(Drip(*["word "] * 300))
        turn = assignment(tools)

        await provider.run(turn)

        assert "".join(turn.progress.pieces) == "word " * 300
        assert len(turn.progress.pieces) < 100 < turn.progress.stirs

    async def test_a_turn_that_has_posted_may_end_with_no_text(self, provider, model, tools):
        model.will(Use("team_broadcast", content="Done."), Say(""))

        assert (await provider.run(assignment(tools)), len(model.requests)) == (Finish(), 2)

    async def test_a_model_that_repeats_itself_is_left_to_finish(self, provider, model, tools):
        model.will(*[Use("team_broadcast", content="Hello!")] * 3, Say("That is all."))

        assert await provider.run(assignment(tools)) == Finish(text="That is all.")
        assert [bool(offered(request)) for request in model.requests] == [True, True, True, False]

    async def test_a_tool_that_does_not_exist_is_not_called(self, provider, model, tools):
        model.will(Use("bash", command="ls"), Say("Sorry"))

        assert (await provider.run(assignment(tools)), tools.calls) == (Finish(text="Sorry"), [])

    async def test_a_turn_waits_for_a_broker_that_is_starting(self, provider, model, tools):
        tools.outages = 1
        model.will(Say("Here"))

        assert await provider.run(assignment(tools)) == Finish(text="Here")

    async def test_but_not_for_ever(self, provider, tools, monkeypatch):
        monkeypatch.setattr(office_tools, "RESTART_SECONDS", 0)
        tools.outages = 1000

        with pytest.raises(Unavailable):
            await provider.run(assignment(tools))

    async def test_a_failed_turn_is_counted(self, provider, model, tools):
        model.will(Use("team_broadcast", content="x"), Fail(400, "prompt is odd"))
        turn = assignment(tools)

        assert "prompt is odd" in (await provider.run(turn)).problem
        assert turn.progress.tokens == (100, 7)

    @pytest.mark.parametrize(
        ("step", "raised"),
        [
            (Fail(402), UsageLimit),
            (Fail(400, "Your credit balance is too low"), UsageLimit),
            (Fail(429), UsageLimit),
            (Fail(403), NoModel),
            (Fail(404), NoModel),
        ],
    )
    async def test_turns_and_questions_fail_alike(self, provider, model, tools, step, raised):
        model.acting = model.answering["extractor"] = lambda _: step

        with pytest.raises(raised):
            await provider.run(assignment(tools))
        with pytest.raises(raised):
            await provider.answer(QUESTION)

    async def test_a_limit_may_end_at_a_date(self, provider, model, tools):
        model.will(Fail(429, headers={"Retry-After": "Wed, 21 Oct 2037 07:28:00 GMT"}))

        with pytest.raises(UsageLimit) as limit:
            await provider.run(assignment(tools))

        assert limit.value.resets_at == datetime(2037, 10, 21, 7, 28, tzinfo=UTC)

    async def test_a_question_waits_for_an_overloaded_model(self, provider, model):
        model.acting = model.answering["extractor"] = lambda _: Fail(529, headers={"Retry-After": "0.01"})

        with pytest.raises(NoModel, match="529"):
            await provider.answer(QUESTION)

    @pytest.mark.parametrize(
        "step",
        [Fail(400), Garble("<html>"), Garble("{", "application/json"), Garble("{}", "application/json")],
    )
    async def test_a_question_with_no_answer_has_a_problem(self, provider, model, step):
        model.acting = model.answering["extractor"] = lambda _: step

        assert (await provider.answer(QUESTION)).problem

    @pytest.mark.parametrize("data", ["{", "[]", '{"choices": 7, "type": "content_block_delta"}'])
    async def test_a_stream_of_garbage_is_a_problem(self, provider, model, tools, data):
        garbage = Garble(f"event: content_block_delta\ndata: {data}\n\n", "text/event-stream")
        model.acting = lambda _: garbage

        assert "Ask again" in (await provider.run(assignment(tools))).problem

    async def test_a_stream_that_breaks_off_is_a_problem(self, provider, model, tools):
        broken = Garble(": thinking\n\n", "text/event-stream", {"Content-Length": "1000"})
        model.will(Use("team_broadcast", content="x"), broken)

        assert "stopped answering" in (await provider.run(assignment(tools))).problem

    async def test_an_answer_that_is_cut_short_says_so(self, provider, model):
        model.acting = model.answering["extractor"] = lambda _: Say('{"people": [', is_cut_short=True)

        assert (await provider.answer(QUESTION)).is_cut_short

    async def test_a_diagnosis_asks_the_model_nothing_and_shows_no_password(self, provider, model, kind):
        with nobody_listening() as url:
            advice = await provider_on(url.replace("//", "//me:hunter2@"), kind).diagnose()

        assert (await provider.diagnose(), model.requests) == (None, [])
        assert (url in advice, "hunter2" in advice) == (True, False)

    @pytest.mark.parametrize("url", ["localhost:11434", "http://[oops", "http://127.0.0.1:port"])
    async def test_an_address_that_is_none_says_what_to_set(self, kind, tools, url):
        provider = provider_on(url, kind)

        assert "BASE_URL" in await provider.diagnose()
        with pytest.raises(NoModel, match="BASE_URL"):
            await provider.run(assignment(tools))


class TestOpenAICompatible(WithServers):
    @pytest.mark.parametrize(
        ("kind", "key", "name", "user", "session"),
        [
            ("ollama", None, "qwen2.5-coder:7b-instruct-q4_K_M", None, None),
            ("openclaw-http", "key", "openclaw/default", "wuphf-ceo", None),
            ("hermes-agent", "key", "hermes-agent", None, "wuphf-ceo"),
            ("hermes-agent", None, "hermes-agent", None, None),
        ],
    )
    async def test_each_kind_has_its_ways(self, model, tools, environment, kind, key, name, user, session):
        environment |= dict.fromkeys(("OPENAI_API_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"), "PRIVATE")
        environment["OPENAI_CUSTOM_HEADERS"] = "X-Mine: PRIVATE"
        model.will(Say("Here"))

        await provider_on(model.url, kind, model="", api_key=key).run(assignment(tools, web_search=True))

        [request] = model.requests
        assert (request["model"], request.get("user"), request["stream"]) == (name, user, True)
        # OpenClaw's own ways follow it.
        role, instructions = request["messages"][0]["role"], request["messages"][0]["content"]
        assert (role, instructions.partition("\n\n")[0]) == ("system", PREFIX)
        assert [request.headers[f"X-Hermes-Session-{part}"] for part in ("Id", "Key")] == [session] * 2
        assert request.headers["Authorization"] == f"Bearer {key or 'none'}"
        assert "PRIVATE" not in str(request.headers)

    async def test_a_whole_answer_in_one_chunk_is_enough(self, model, tools):
        choice = {"index": 0, "delta": {"role": "assistant", "content": "Here"}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 9, "completion_tokens": 1, "total_tokens": 10}
        chunk = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "scripted"}
        body = json.dumps(chunk | {"choices": [choice], "usage": usage})
        model.will(Garble(f"data: {body}\n\ndata: [DONE]\n\n", "text/event-stream"))
        turn = assignment(tools)

        assert await provider_on(model.url, "ollama").run(turn) == Finish(text="Here")
        assert turn.progress.tokens == (9, 1)

    async def test_an_unknown_model_says_how_to_get_it(self, model, tools):
        model.will(Fail(404))

        with pytest.raises(NoModel, match="ollama pull scripted"):
            await provider_on(model.url, "ollama").run(assignment(tools))


class TestAnthropic(WithServers):
    async def test_tools_instructions_and_the_conversation_are_cached(self, model, tools):
        model.will(Use("team_broadcast", content="x"), Say("Done"))

        await provider_on(model.url, "anthropic").run(assignment(tools))

        for request in model.requests:
            ends = (request["tools"][-1], request["system"][-1], request["messages"][-1]["content"][-1])
            assert all("cache_control" in block for block in ends)
            assert json.dumps(request).count("cache_control") == 3

    async def test_the_cost_is_given_where_the_price_is_known(self, model, tools):
        model.will(Say("Done"))
        turn = assignment(tools)

        await provider_on(model.url, "anthropic", model="claude-sonnet-4-6").run(turn)

        assert turn.progress.totals[-1].cost_usd == pytest.approx((100 * 3 + 7 * 15) / 1e6)

    async def test_the_usual_variables_an_alias_and_web_search(self, model, tools, environment):
        environment |= {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "from-the-shell"}
        model.will(Say("Done"))

        provider = provider_on(model.url, "anthropic", model="opus", base_url="", api_key=None)
        await provider.run(assignment(tools, web_search=True))

        [request] = model.requests
        assert request["model"].startswith("claude-opus-")
        assert request.headers["Authorization"] == "Bearer from-the-shell"
        assert list(offered(request)) == ["team_broadcast", "team_wiki_search", "web_search"]

    async def test_with_no_key_nothing_is_sent(self, model, tools):
        provider = provider_on(model.url, "anthropic", api_key=None)

        with pytest.raises(NoModel, match="ANTHROPIC_API_KEY"):
            await provider.run(assignment(tools))
        assert ("ANTHROPIC_API_KEY" in await provider.diagnose(), model.requests) == (True, [])


def test_a_runtime_has_one_provider():
    first, same, other = (choose(Runtime(kind="codex", api_key=key)) for key in "aab")

    assert first is same is not other
