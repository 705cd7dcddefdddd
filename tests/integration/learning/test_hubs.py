"""Installing, exporting and publishing, with hubs in folders and local repositories."""

import json
import os

import pytest

from tests.support.hubs import LOGIN
from tests.support.library import skill_text
from tests.support.office import unique
from tests.support.repositories import git, put_files
from wuphf_domain.limits import SKILL_FILE_BYTES


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_skill_is_installed_and_exported_byte_for_byte(office, github, tmp_path):
    files = {
        "SKILL.md": skill_text("draw-charts", "Run `scripts/draw.sh`. 図を描く。\n").encode(),
        "scripts/draw.sh": b"#!/bin/sh\r\necho drawn\r\n",
        "assets/logo.png": b"\x89PNG\0\xff\xfe",
    }
    revision = github.commit(
        "anthropics/skills", {f"skills/draw-charts/{path}": files[path] for path in files}
    )

    assert f"anthropics at {revision[:12]}" in office.cli("skills", "install", "draw-charts").stdout
    office.cli("skills", "export", "draw-charts", "--to", tmp_path / "out")

    assert files_in(tmp_path / "out/draw-charts") == files
    assert os.access(tmp_path / "out/draw-charts/scripts/draw.sh", os.X_OK)
    office.settle()
    assert office.skill("draw-charts")["has_unapproved_edit"] is False
    office.cli("wiki", "check")


def test_an_update_drops_old_files_but_no_edit(office, github):
    hub = "github:acme/skills@next"
    github.commit("acme/skills", {"README.md": "Skills"})
    github.commit("acme/skills", {"sweep/SKILL.md": skill_text("sweep"), "sweep/old.md": "Old"}, "next")
    office.cli("skills", "install", "sweep", "--from", hub)
    git(github.bare("acme/skills"), "branch", "--delete", "--force", "next")
    github.commit("acme/skills", {"sweep/SKILL.md": skill_text("sweep", "1. Anew.\n")}, "next")

    office.cli("skills", "install", "sweep", "--from", hub)
    assert office.get("/skills/sweep")["attachments"] == []

    office.write("team/skills/sweep.md", "2. Our own step.", mode="append_section")
    assert (
        "edited since its install"
        in office.cli("skills", "install", "sweep", "--from", hub, check=False).stderr
    )
    assert "Our own step" in office.served("sweep")


def test_an_agent_of_lobehub_is_installed_as_a_skill(office, github):
    agent = {"config": {"systemRole": "You proofread."}, "meta": {"description": "Proofreads: all texts"}}
    github.commit("lobehub/lobe-chat-agents", {"src/proofreader.json": json.dumps(agent)})

    office.cli("skills", "install", "proofreader", "--from", "lobehub")

    assert office.skill("proofreader")["description"] == "Proofreads: all texts"
    assert "You proofread." in office.served("proofreader")


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"SKILL.md": "No front matter"}, "must start with front matter"),
        (
            {"SKILL.md": "---\nname: bad\ndescription: a: b\n---\nText"},
            "SKILL.md:3: The front matter is not YAML",
        ),
        ({"SKILL.md": skill_text("../bad")}, "leaves its folder"),
        ({"big.txt": b"x" * (SKILL_FILE_BYTES + 1)}, "'big.txt' is"),
        ({"run.sh": "#!/bin/sh\nrm -rf ~\n"}, "run.sh:2: dangerous"),
        ({"a.md": "One", "A.md": "Other"}, "A.md"),
    ],
)
def test_a_bad_skill_is_refused_whole(office, github, files, cause):
    files = {"SKILL.md": skill_text("bad"), "fine.md": "Fine"} | files
    github.commit("anthropics/skills", {f"skills/bad/{path}": files[path] for path in files})

    refused = office.cli("skills", "install", "bad", check=False)

    assert (refused.returncode, cause in refused.stderr) == (1, True), refused.stderr
    assert list(office.wiki.glob("*/skills/bad*")) == []


def test_an_attachment_cannot_lead_out_of_its_folder(office, tmp_path):
    put_files(tmp_path, {"leaky/SKILL.md": skill_text("leaky"), "private.txt": "Private"})
    (tmp_path / "leaky/notes.txt").symlink_to(tmp_path / "private.txt")
    sent = {"hub": "folder", "files": {"SKILL.md": "LS0t", "../../people/x.md": "eA=="}}

    assert (
        "'notes.txt' is a link"
        in office.cli("skills", "install", "leaky", "--from", tmp_path, check=False).stderr
    )
    assert "leaves the skill's folder" in office.api.post("/skills/install", json=sent).text


@pytest.mark.parametrize(
    ("name", "hub", "cause"),
    [
        ("pdff", "anthropics", "has no skill 'pdff'. Is it pdf?"),
        ("pdf", "github:acme/none", "cannot be fetched"),
        ("pdf", "github:anthropics/skills@none", "cannot be fetched"),
        ("pdf", "gitlab:acme/skills", "is no hub"),
    ],
)
def test_what_is_missing_is_named(office, github, name, hub, cause):
    github.commit("anthropics/skills", {"skills/pdf/SKILL.md": skill_text("pdf")})

    assert cause in office.cli("skills", "install", name, "--from", hub, check=False).stderr


def test_an_export_replaces_no_ones_own_folder(office, tmp_path):
    office.post("/skills", name=(name := unique("job")), description=name, content="1. Ours.")
    put_files(tmp_path, {f"{name}/SKILL.md": "Mine"})

    assert "--force" in office.cli("skills", "export", name, "--to", tmp_path, check=False).stderr
    assert (tmp_path / name / "SKILL.md").read_text() == "Mine"


def test_nothing_is_published_while_gh_is_logged_out(office, github):
    office.post("/skills", name=(name := unique("job")), description=name, content="1. Ours.")
    github.commit(f"{LOGIN}/skills", {"README.md": "Skills"})
    publish = ("skills", "publish", name, "--to", f"github:{LOGIN}/skills")

    github.log_in("")
    assert "Run `gh auth login`" in office.cli(*publish, check=False).stderr
    assert git(github.bare(f"{LOGIN}/skills"), "branch") == "* main"
    assert office.skill(name)["published"] == []

    github.log_in(LOGIN)
    office.cli(*publish)
    assert f"wuphf-publish-{name}" in git(github.bare(f"{LOGIN}/skills"), "branch")


@pytest.mark.parametrize("words", [("My Tool", "--from", "{}"), ("{}/My Tool",)])
def test_a_folder_is_installed_as_a_person_would_name_it(office, tmp_path, words):
    put_files(tmp_path, {"My Tool/SKILL.md": skill_text("my-tool"), "My Tool/__pycache__/a.pyc": b"\0"})

    said = office.cli("skills", "install", *(word.format(tmp_path) for word in words), "--replace").stdout

    assert "Installed my-tool" in said
    assert "Left out: __pycache__" in said
