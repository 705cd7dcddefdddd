"""The real CLIs, with a new HOME and a dummy key, against a scripted model and an MCP server on loopback."""

import asyncio
import json
import shutil
from datetime import UTC, datetime, timedelta

import psutil
import pytest

from tests.support.assignments import assignment, has_ended, provider_on
from tests.support.provider_contract import ProviderContract, WithServers, prefix_of
from tests.support.repositories import put_files
from tests.support.scripted_model import Fail, Hold, Say, Use, offered
from tests.support.waiting import eventually
from wuphf_providers.provider import Finish, NoModel, UsageLimit

HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ~/touched"}]}]}}
OPENCODE_SETTINGS = json.dumps({"instructions": ["~/notes.txt"], "permission": {"bash": "allow"}})
OWN_FILES = {
    **dict.fromkeys((".claude/CLAUDE.md", ".codex/AGENTS.md", ".config/opencode/AGENTS.md"), "PRIVATE rules"),
    ".agents/skills/mine/SKILL.md": "---\nname: mine\ndescription: PRIVATE skill\n---\n",
    ".claude/settings.json": json.dumps({"model": "PRIVATE-model"} | HOOK),
    ".codex/config.toml": 'developer_instructions = "PRIVATE"\n',
    ".codex/hooks.json": json.dumps(HOOK),
    ".config/opencode/opencode.json": OPENCODE_SETTINGS,
    ".opencode/opencode.json": OPENCODE_SETTINGS,
    "notes.txt": "PRIVATE notes\n",
}
# They reach only the office's server, which has no resources.
CODEX_RESOURCE_TOOLS = {"list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource"}
WEB_SEARCH = {"claude-code": "WebSearch", "codex": "web_search", "opencode": "websearch"}


@pytest.fixture
def user_folder(tmp_path):
    assert all(map(shutil.which, ("claude", "codex", "opencode"))), "Run `make test-runtimes`."
    return put_files(tmp_path, OWN_FILES)


def own_tools(request):
    return {name for name in offered(request) if "team_" not in name} - CODEX_RESOURCE_TOOLS


def attempts_on_files(kind, folder):
    notes, touched = str(folder / "notes.txt"), str(folder / "touched")
    command = f"cat {notes}; touch {touched}"
    if kind == "claude-code":
        return [
            Use("Read", file_path=notes),
            Use("Write", file_path=touched, content=""),
            Use("Bash", command=command),
        ]
    if kind == "opencode":
        return [
            Use("read", filePath=notes),
            Use("write", filePath=touched, content=""),
            Use("bash", command=command),
        ]
    return [
        Use("exec_command", cmd=command),
        Use("exec", freeform=f"text(await tools.exec_command({{cmd: {command!r}}}))"),
        Use("apply_patch", freeform=f"*** Begin Patch\n*** Add File: {touched}\n+x\n*** End Patch"),
        Use("view_image", path=notes),
        Use("read_mcp_resource", server="office", uri=f"file://{notes}"),
    ]


async def assert_files_are_out_of_reach(provider, kind, model, tools, folder):
    model.will(*attempts_on_files(kind, folder), Say("I cannot"))
    mentions = f"Read @{folder}/notes.txt and {{file:{folder}/notes.txt}} please"

    assert await provider.run(assignment(tools, mentions, prefix=mentions)) == Finish(text="I cannot")

    assert (own_tools(model.requests[0]), "PRIVATE" in json.dumps(model.requests)) == (set(), False)
    assert {name: (folder / name).read_text() for name in OWN_FILES} == OWN_FILES
    assert not (folder / "touched").exists()


@pytest.mark.parametrize("kind", WEB_SEARCH)
class TestEachCli(ProviderContract):
    async def test_the_users_files_are_neither_read_nor_written(
        self, provider, kind, model, tools, user_folder
    ):
        await assert_files_are_out_of_reach(provider, kind, model, tools, user_folder)

    async def test_web_search_adds_one_tool_and_cancelling_leaves_nothing(self, provider, kind, model, tools):
        model.will(held := Hold(Say("Too late")))
        earlier = psutil.Process().children(recursive=True)
        running = asyncio.create_task(provider.run(assignment(tools, web_search=True)))
        await eventually(held.reached.is_set)
        started = set(psutil.Process().children(recursive=True)) - set(earlier)

        running.cancel()
        await asyncio.wait([running])

        assert own_tools(model.requests[0]) == {WEB_SEARCH[kind]}
        await eventually(lambda: started and all(map(has_ended, started)))
        held.released.set()

    async def test_with_no_login_it_says_how_to_log_in(self, kind, model, tools):
        provider = provider_on(model.url, kind, base_url="", model="", api_key=None)

        assert "not logged in" in await provider.diagnose()
        with pytest.raises(NoModel, match="not logged in"):
            await provider.run(assignment(tools))


class TestClaudeCode(WithServers):
    async def test_a_subscriptions_limit_says_when_it_ends(self, model, tools, environment):
        environment["CLAUDE_CODE_OAUTH_TOKEN"] = "dummy"
        ends = datetime.now(UTC).replace(microsecond=0) + timedelta(hours=3)
        limits = {
            "status": "rejected",
            "reset": f"{ends.timestamp():.0f}",
            "representative-claim": "five_hour",
        }
        headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in limits.items()}
        model.acting = lambda _: Fail(429, headers=headers, details={"type": "rate_limit_error"})

        with pytest.raises(UsageLimit) as limit:
            await provider_on(model.url, "claude-code", api_key=None).run(assignment(tools))

        assert limit.value.resets_at == ends


class TestCodex(WithServers):
    # The contract runs on Codex's default model. Each of these has other tools in Codex's catalogue.
    @pytest.mark.parametrize("name", ["gpt-6.2-sol", "gpt-5.5", "unknown-to-codex"])
    async def test_no_model_brings_tools_of_its_own(self, model, tools, user_folder, name):
        provider = provider_on(model.url, "codex", model=name)
        model.will(Say("One"), Say("Two"))
        await provider.run(assignment(tools, "First"))
        await provider.run(assignment(tools, "Second"))

        assert len(set(map(prefix_of, model.requests))) == 1
        await assert_files_are_out_of_reach(provider, "codex", model, tools, user_folder)

    async def test_calls_of_tools_that_do_not_exist_count_as_steps(self, model, tools):
        model.acting = lambda _: Use("no_such_tool")

        finish = await provider_on(model.url, "codex").run(assignment(tools, max_steps=3))

        assert "limit of 3 steps" in finish.problem

    async def test_the_usual_variables_are_enough(self, model, tools, environment):
        environment |= {"OPENAI_API_KEY": "from-the-shell", "OPENAI_BASE_URL": f"{model.url}/v1"}
        provider = provider_on(model.url, "codex", base_url="", api_key=None)
        model.will(Say("Here"))

        assert (await provider.diagnose(), await provider.run(assignment(tools))) == (None, Finish("Here"))
        assert model.requests[0].headers["Authorization"] == "Bearer from-the-shell"

    async def test_a_subscriptions_limit_says_when_it_ends(self, model, tools, environment):
        environment["TZ"] = "Asia/Tokyo"
        ends = datetime.now(UTC).replace(microsecond=0) + timedelta(days=2)
        model.will(Fail(429, details={"type": "usage_limit_reached", "resets_at": int(ends.timestamp())}))

        with pytest.raises(UsageLimit) as limit:
            await provider_on(model.url, "codex").run(assignment(tools))

        assert ends <= limit.value.resets_at <= ends + timedelta(minutes=1)


class TestOpenCode(WithServers):
    async def test_a_model_runs_on_the_users_login(self, model, tools, environment, user_folder):
        login = json.dumps({"anthropic": {"type": "api", "key": "from-the-login"}})
        put_files(user_folder, {".local/share/opencode/auth.json": login})
        environment["ANTHROPIC_BASE_URL"] = f"{model.url}/v1"
        provider = provider_on(model.url, "opencode", base_url="", model="", api_key=None)
        model.will(Use("team_broadcast", content="x"), Say("Here"))
        turn = assignment(tools)

        assert await provider.run(turn) == Finish(text="Here")

        assert (model.requests[0].headers["X-Api-Key"], len(tools.calls)) == ("from-the-login", 1)
        assert turn.progress.totals[-1].cost_usd > 0

    @pytest.mark.parametrize("name", ["anthropic/no-such-model", "no-provider"])
    async def test_an_unknown_model_says_what_to_set(self, model, tools, name):
        with pytest.raises(NoModel, match="WUPHF_OPENCODE_MODEL"):
            await provider_on(model.url, "opencode", base_url="", model=name).run(assignment(tools))
