import pytest

from tests.support.library import skill_text
from wuphf_domain.errors import Refusal
from wuphf_domain.learning.hubs import from_lobe_agent, hub_named
from wuphf_domain.learning.skill_files import check_files, compose, header_of, portable

GOOD = skill_text("ship", description="Ship it.")


@pytest.mark.parametrize(
    "saved",
    [
        GOOD.encode(),
        GOOD.encode("utf-8-sig"),
        GOOD.encode("utf-16"),
        GOOD.replace("\n", "\r\n").encode(),
        GOOD.replace("name: ship", "Name: Ship").replace("description", "DESCRIPTION").encode(),
    ],
)
def test_a_skill_reads_and_exports_the_same_however_it_was_saved(saved):
    assert header_of(saved)[:2] == ("ship", "Ship it.")
    assert portable(saved, "ship").decode().replace("\r\n", "\n").replace('"', "") == GOOD


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"README.md": GOOD}, "has no SKILL.md"),
        ({"SKILL.md": "# Ship"}, "must start with front matter"),
        ({"SKILL.md": "---\nname: a\n"}, "must start with front matter"),
        (
            {"SKILL.md": skill_text("a", description="Use when: ever")},
            "SKILL.md:3: The front matter is not YAML",
        ),
        ({"SKILL.md": "---\nname: a\n---\nText"}, "needs a `description`"),
        ({"SKILL.md": "---\nname: [a]\ndescription: b\n---\nText"}, "needs a `name` that is text"),
        ({"SKILL.md": f"---\nname: {'[' * 9000}\n---\nText"}, "nests too deep"),
        ({"SKILL.md": skill_text("a", "")}, "no instructions"),
        ({"SKILL.md": skill_text("../../people/ana")}, "leaves its folder"),
        ({"SKILL.md": skill_text("a" * 65)}, "longer than 64"),
        ({"SKILL.md": skill_text("é").encode("latin-1")}, "not UTF-8"),
        *(
            ({"SKILL.md": GOOD, path: ""}, "leaves the skill's folder")
            for path in ("../a", "/a", "a/../../b", "..\\a")
        ),
        ({"SKILL.md": GOOD, ".git/config": ""}, r"\.git"),
        ({"SKILL.md": GOOD, "skill.md": ""}, "cannot be named"),
        ({"SKILL.md": GOOD, "a.md": "", "A.md": ""}, "letter case"),
        ({"SKILL.md": GOOD, "big": "x" * (2**20 + 1)}, "'big' is 1,048,577 bytes"),
        ({"SKILL.md": GOOD} | {f"{n}": "x" * 2**20 for n in range(6)}, "the limit is 6,000,000"),
        ({"SKILL.md": GOOD} | {f"{n}": "" for n in range(300)}, "301 files"),
    ],
)
def test_what_is_no_skill_is_refused_with_the_cause(files, cause):
    with pytest.raises(Refusal, match=cause):
        check_files(
            {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        )


def test_a_description_stays_text():
    description = 'Yes: "no"\n---\nname: other # é'

    assert header_of(compose("ship", description, "Go."))[:2] == ("ship", " ".join(description.split()))


def test_an_agent_of_lobehub_becomes_a_skill():
    agent = b'{"config": {"systemRole": "Write docs."}, "meta": {"description": "For docs."}}'

    assert from_lobe_agent("docs", "docs.json", agent) == compose("docs", "For docs.", "Write docs.")
    with pytest.raises(Refusal, match="systemRole"):
        from_lobe_agent("docs", "docs.json", b"{}")


def test_hubs_by_name():
    assert hub_named("Anthropics").repository == "anthropics/skills"
    assert hub_named("github:acme/our.skills@release/2")[1:3] == ("acme/our.skills", "release/2")


@pytest.mark.parametrize(
    "typed", ["github:acme", "github:-x/y", "github:a/..", "github:a/b@--upload-pack=x", "npm"]
)
def test_what_is_no_hub(typed):
    with pytest.raises(Refusal, match="is no hub"):
        hub_named(typed)
