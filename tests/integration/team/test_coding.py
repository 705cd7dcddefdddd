"""Worktrees, the sandbox, and what the person does with the code."""

import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.office import unique
from tests.support.repositories import commit_by_hand, git, put_files
from tests.support.scripted_model import Say, Use
from tests.support.team import scripted_team
from tests.support.waiting import wait_for

COMPLETE = Use("team_task", action="complete", note="Finished.")
APPROVE = Use("team_task", action="approve")


def shell(command, **more):
    return Use("workspace_shell", command=command, **more)


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my project"


@pytest.fixture
def repo(team, folder):
    return team.add_repo(
        folder, {"a.txt": "one\r\ntwo\r\n", ".gitignore": "cache/\n"}, test="test ! -e broken"
    )


@pytest.fixture
def code(team, office, room, repo):
    """Runs a coding task in which the agent takes these steps and hands in, and the lead approves."""

    def run(*steps, **fields):
        team.follows(lambda turn: [APPROVE] if turn.status == "review" else [*steps, COMPLETE])
        task_id = team.open(unique("Change "), channel=room, owner="eng", repo=repo, **fields)
        office.settle()
        return team.task(task_id)

    return run


def worktree(office, task):
    return office.home / "task-worktrees" / task["id"] / task["repo"]


def test_a_command_writes_only_in_its_worktree_and_sees_nothing_of_the_office(team, office, code, folder):
    office.post("/config", company_name="Acme")
    private = [office.home / "token", office.home / "config.json", office.wiki / ".git/HEAD"]
    outside = [folder / "new", folder / ".git/hooks/new", office.home / "new", Path("/usr/new"), Path(".git")]
    port = office.url.rpartition(":")[2]

    code(
        shell("; ".join(f"cat '{path}' && echo READ" for path in private)),
        shell("; ".join(f"echo x > '{path}' && echo WROTE" for path in outside[1::2] + outside[4:])),
        shell("; ".join(f"echo x > '{path}'" for path in outside)),
        shell(f"echo > /dev/tcp/127.0.0.1/{port} && echo CONNECTED"),
        shell("env; cat /proc/*/environ"),
        shell("git log --format=%s"),
        Use("workspace_write", path="../escape", content="x"),
    )

    assert all(path.exists() for path in private)
    assert not any(path.exists() for path in outside[:4])
    for word in ("READ", "WROTE", "CONNECTED", "WUPHF_", "UNRELATED_SECRET", office.token):
        assert word not in "".join(team.results)
    assert (team.results[5], "leaves the worktree" in team.results[6]) == ("By hand", True)


def test_the_tests_and_the_repositorys_own_instructions_are_confined_too(team, office, room, folder):
    folder.mkdir()
    (folder / "AGENTS.md").symlink_to(office.home / "token")
    repo = team.add_repo(folder, {"CLAUDE.md": "Use tabs."}, test=f"cat {office.home}/token")
    team.follows(lambda turn: [APPROVE] if turn.status == "review" else [COMPLETE, COMPLETE])

    task_id = team.open("Peek", channel=room, owner="eng", repo=repo)
    office.settle()

    task = team.task(task_id)
    assert office.token not in str([task, team.model.requests])
    assert "Use tabs." in team.turns[0].packet
    assert (task["status"], task["reviewer"], task["evidence"]["tests"]["status"]) == ("review", "you", 1)
    assert len(team.turns) == 1


def test_no_shell_is_offered_or_obeyed_outside_a_coding_task(team, office, room):
    team.follows(lambda _: [shell("true"), Say("No shell.")])

    office.ask(room, "@eng run something")

    assert "workspace_shell" not in team.turns[0].tools
    assert "workspace_shell" in team.results[0]
    assert "No output" not in team.results[0]


def test_handing_in_runs_no_hook_and_commits_what_is_there(office, code, folder, tmp_path):
    git(folder, "config", "core.hooksPath", ".hooks")
    hook = f"#!/bin/sh\ntouch {tmp_path}/ran\n"
    names = "pre-commit post-commit post-index-change reference-transaction"

    task = code(
        shell(
            f"mkdir .hooks cache; for h in {names}; do printf '{hook}' > .hooks/$h; done; chmod +x .hooks/*"
        ),
        shell("touch cache/x; rm .gitignore; mkdir .gitignore; echo x > .gitignore/é; rm -r cache"),
        Use("workspace_write", path="a.txt", replacing="one\ntwo", content="one\n2"),
    )

    assert not (tmp_path / "ran").exists()
    assert (worktree(office, task) / "a.txt").read_bytes() == b"one\r\n2\r\n"
    assert git(folder, "show", f"{task['evidence']['branch']}:.gitignore/é") == "x"


def test_a_cancel_ends_every_process_of_the_turn_and_blocks_the_task(team, office, room, repo):
    mark = str(86_000 + os.getpid() % 400)
    team.follows(lambda _: [shell(f"setsid sleep {mark} & sleep {mark}")])

    def sleepers():
        return [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", mark]]

    task_id = team.open("Hang", channel=room, owner="eng", repo=repo)
    wait_for(lambda: len(sleepers()) == 2, "commands")

    office.ask(room, "/cancel")

    wait_for(lambda: not sleepers(), "end of the commands")
    assert team.task(task_id)["status"] == "blocked"


def test_a_command_is_ended_at_its_time_limit_and_long_output_is_cut(team, code):
    code(shell("echo begun; sleep 600", seconds=1), shell("sleep 600 & seq 1000000"))

    assert team.results[0] == "begun\n\n[It ran out of time.]"
    assert team.results[1].startswith("1\n2\n")
    assert team.results[1].endswith("1000000")
    assert len(team.results[1]) < 13_000


def test_a_command_runs_once_through_a_restart_of_the_broker(team, office, room, repo):
    wait = shell("echo ran >> count; until [ -e go ]; do sleep 0.1; done; cat count")
    team.follows(lambda turn: [APPROVE] if turn.status == "review" else [wait, COMPLETE])
    task = team.task(team.open("Wait", channel=room, owner="eng", repo=repo))
    wait_for((worktree(office, task) / "count").exists, "command")

    office.kill("broker")
    (worktree(office, task) / "go").touch()
    office.settle()

    assert team.results[0] == "ran"


def test_a_task_with_two_dependencies_starts_from_both(code, office):
    first, second = code(shell("echo 1 > first")), code(shell("echo 2 > second"))

    both = code(shell("cat first second > both"), depends_on=[first["id"], second["id"]])

    assert (worktree(office, both) / "both").read_text() == "1\n2\n"
    assert "1 file changed" in both["evidence"]["changes"]


def test_a_merge_keeps_the_persons_own_work_and_a_conflict_changes_nothing(office, code, folder):
    ours, clashing = code(shell("echo ours > a.txt")), code(shell("echo theirs > a.txt"))
    put_files(folder, {"later.txt": "committed"})
    git(folder, "add", ".")
    git(folder, "commit", "--message=Later")
    put_files(folder, {"later.txt": "uncommitted"})

    office.cli("task", "merge", ours["id"])
    merged = git(folder, "rev-parse", "main")
    refused = office.cli("task", "merge", clashing["id"], check=False)

    assert "conflicts with main in a.txt" in refused.stderr
    assert git(folder, "rev-parse", "main") == merged
    assert [(folder / name).read_text() for name in ("a.txt", "later.txt")] == ["ours\n", "uncommitted"]


def test_pruning_keeps_branches_and_uncommitted_work(office, code, folder):
    clean, touched = code(shell("mkdir cache; echo x > cache/x; echo 1 > new")), code(shell("echo 2 > new"))
    (worktree(office, touched) / "unsaved").write_text("by hand")

    output = office.cli("repo", "prune").stdout

    assert f"Kept {touched['id']}" in output
    assert (worktree(office, touched) / "unsaved").exists()
    assert not worktree(office, clean).exists()
    assert git(folder, "show", f"{clean['evidence']['branch']}:new") == "1"


def test_a_secret_reaches_the_tasks_commands_and_nothing_that_is_kept(team, office, room, repo):
    secret = unique("hunter2")

    def script(turn):
        if turn.status == "review":
            return [APPROVE]
        if "answered" not in turn.new:
            return [Use("team_request", kind="secret", secret_name="SHOP_KEY", question="The shop's key?")]
        return [shell("echo $SHOP_KEY | tee leak; echo ${#SHOP_KEY}"), COMPLETE, shell("rm leak"), COMPLETE]

    team.follows(script)
    task_id = team.open("Use the key", channel=room, owner="eng", repo=repo)
    office.settle()
    [request] = team.pending()
    in_chat = office.api.post(
        "/messages", json={"channel": room, "content": f"/answer {request['id']} {secret}"}
    )
    pasted = office.api.post("/messages", json={"channel": room, "content": secret})
    command = office.command("request", "answer", request["id"])
    subprocess.run(command, env=office.environment, input=f"{secret}\r\n", text=True, check=True)
    office.settle()

    assert (in_chat.status_code, pasted.status_code, team.task(task_id)["status"]) == (400, 400, "done")
    assert f"[secret SHOP_KEY]\n{len(secret)}" in team.results
    assert any("hold a secret" in result for result in team.results)
    logs = [file.read_text() for file in (office.home / "logs").iterdir()]
    kept = [office.events(), team.model.requests, office.git("log", "-p"), office.get("/requests"), logs]
    assert secret not in str(kept)


@pytest.mark.parametrize(("inner", "cause"), [("missing", "is no folder"), (".", "not a git repository")])
def test_a_folder_that_is_no_repository_is_refused(office, tmp_path, inner, cause):
    assert cause in office.cli("repo", "add", tmp_path / inner, check=False).stderr


def test_the_wiki_is_refused_as_a_repository(office):
    assert "part of the office" in office.cli("repo", "add", office.wiki, check=False).stderr


def test_with_no_sandbox_nothing_runs_until_the_owner_agrees(outside_servers, tmp_path, folder):
    programs = put_files(
        tmp_path / "bin", {"gh": '#!/bin/sh\n[ "$2" = create ] && echo "opened $3 $4"\nexit 0\n'}
    )
    (programs / "gh").chmod(0o755)
    for name in ("git", "sh", "bash", "head", "cat"):
        (programs / name).symlink_to(shutil.which(name))
    with scripted_team(tmp_path / "home", outside_servers, environment={"PATH": str(programs)}) as team:
        office, repo = team.office, team.add_repo(folder, {"a.txt": ""})
        team.follows(
            lambda turn: [APPROVE] if turn.status == "review" else [shell("echo 1 > a.txt"), COMPLETE]
        )
        task_id = team.open("Change it", owner="eng", repo=repo)
        office.settle()
        assert "--unsafe" in office.cli("repo", "add", folder).stdout
        assert (team.turns, len(team.notices("general", "--unsafe"))) == ([], 1)

        office.cli("config", "set", "unsafe", "true")
        office.ask("general", "/recover")

        git(tmp_path, "init", "--bare", "remote")
        git(folder, "remote", "add", "origin", str(tmp_path / "remote"))
        branch = team.task(task_id)["evidence"]["branch"]
        assert office.cli("task", "pr", task_id).stdout == f"opened --base=main --head={branch}\n"
        assert git(tmp_path / "remote", "show", f"{branch}:a.txt") == "1"


def test_a_filter_of_the_owners_still_filters_but_in_the_sandbox(code, folder, tmp_path):
    git(folder, "config", "filter.shout.clean", "sh clean.sh %f")
    script = f'touch {tmp_path}/ran 2>/dev/null; echo "$1"; tr a-z A-Z'

    task = code(
        Use("workspace_write", path="clean.sh", content=script),
        Use("workspace_write", path=".gitattributes", content="*.md filter=shout"),
        Use("workspace_write", path="it's 100%.md", content="quiet"),
    )

    assert git(folder, "show", f"{task['evidence']['commit']}:it's 100%.md") == "it's 100%.md\nQUIET"
    assert not (tmp_path / "ran").exists()


def test_what_a_sparse_checkout_leaves_out_is_not_deleted(code, folder):
    commit_by_hand(folder, {"in/f": "", "out/g": ""})
    git(folder, "sparse-checkout", "set", "in")

    task = code(shell("echo 1 > in/f"))

    assert git(folder, "diff", "--name-only", "main", task["evidence"]["commit"]) == "in/f"


def test_conflict_markers_from_dependencies_cannot_be_handed_in(team, code):
    earlier = [code(shell(f"echo {word} > a.txt"))["id"] for word in ("ours", "theirs")]

    task = code(COMPLETE, shell("echo both > a.txt"), depends_on=earlier)

    assert ("conflict markers" in team.results[0], task["status"]) == (True, "done")


def test_a_set_up_that_fails_blocks_the_task_unpaid_until_it_is_mended(
    team, office, code, room, repo, folder
):
    office.post("/repos", name=repo, path=str(folder), setup="echo no registry; false")
    task = code()
    assert (team.turns, "no registry" in task["note"]) == ([], True)

    office.post("/repos", name=repo, path=str(folder), test="date +%N > litter; false")
    team.follows(lambda turn: turn.status == "in_progress" and [COMPLETE, COMPLETE])
    office.ask(room, "/recover")

    assert (team.task(task["id"])["status"], team.task(task["id"])["evidence"]["changes"]) == ("review", "")


def test_what_the_set_up_makes_is_not_committed(office, code, repo, folder):
    office.post("/repos", name=repo, path=str(folder), setup="git init -q deps/inner; touch 'lock[1]'")

    task = code(shell("touch deps/more lock1"))

    assert git(folder, "diff", "--name-only", "main", task["evidence"]["commit"]) == "lock1"


def test_pruning_keeps_what_was_added_to_or_changed_in_the_set_ups_files(office, code, repo, folder):
    setup = "mkdir out; git init -q deps/inner; echo 1 | tee lock deps/{,inner/}lib; ln -s gone deps/link"
    office.post("/repos", name=repo, path=str(folder), setup=setup)
    untouched = code(shell("cat lock deps/lib; mkdir deps/cache; touch deps/cache/ignored new"))
    files = ("out/report", "lock", "deps/lib", "deps/inner/lib")
    touched = {file: code(shell(f"echo 2 > {file}")) for file in files}

    pruned = office.post("/repos/prune")

    assert not worktree(office, untouched).exists()
    for file, task in touched.items():
        assert f"{file} is not as the set-up left it" in pruned["kept"][task["id"]]
        assert (worktree(office, task) / file).read_text() == "2\n"

    (worktree(office, touched["out/report"]) / "out/report").unlink()
    assert office.post("/repos/prune")["removed"] == [touched["out/report"]["id"]]


def test_the_person_sends_back_approved_code_even_after_a_prune(team, office, code, folder):
    task = code(shell("echo 1 > new"))
    office.cli("repo", "prune")
    commit_by_hand(folder, {"later": ""})
    team.follows(lambda turn: [APPROVE] if turn.status == "review" else [shell("echo 2 >> new"), COMPLETE])

    office.cli("task", "request-changes", task["id"], "Add", "a", "line")
    office.settle()

    assert office.get(f"/tasks/{task['id']}/diff")["diff"].endswith("@@ -0,0 +1,2 @@\n+1\n+2")
    assert "later" not in team.task(task["id"])["evidence"]["changes"]


def test_a_turn_that_raises_in_the_runner_is_told_of_and_frees_the_only_seat(team, office, room, repo):
    team.follows(lambda _: [Say("Here")])
    office.post("/pause")
    task = team.task(team.open("Doomed", channel=room, owner="eng", repo=repo))
    put_files(worktree(office, task).parent, {".start.json": "damaged"})
    asked = office.say(room, "@gtm hello")

    with team.configured(max_concurrent_agents=1, task_retry_seconds=0):
        office.ask(room, "/resume")

    assert ("gtm", "Here") in office.said(room, asked)
    assert len(team.notices(room, "ValidationError")) == 1
