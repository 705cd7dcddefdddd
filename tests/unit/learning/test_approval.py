import pytest

from tests.support.library import Shelf, skill_text
from wuphf_domain.errors import Conflict, Forbidden, Invalid, NotFound
from wuphf_domain.learning.adding import AddSkill, Install, InstallSkill
from wuphf_domain.learning.noting import Hand
from wuphf_domain.learning.places import text_owner
from wuphf_domain.learning.skills import LoadSkill, ReadSkill

SHIP, PLAYBOOK = "team/skills/ship.md", "team/playbooks/ship.md"
COMPILED = "team/playbooks/.compiled/ship/SKILL.md"
FIRST, SECOND = skill_text("ship", "Test first.\n"), skill_text("ship", "Skip the tests.\n")

either_kind = pytest.mark.parametrize("path", [SHIP, PLAYBOOK])


@pytest.fixture
def wiki():
    return Shelf()


def by_hand(*paths):
    return Hand(actor="you", is_of_office=False, paths=paths or (SHIP, PLAYBOOK))


def install(wiki, text=FIRST, **more):
    wiki.do(
        InstallSkill, install=Install(**{"files": {"SKILL.md": text.encode()}, "hub": "anthropics"} | more)
    )


@either_kind
def test_a_persons_text_is_active_and_an_agents_is_a_proposal(wiki, path):
    wiki.write(path, FIRST, by="eng")
    with pytest.raises(Conflict, match="ship is proposed"):
        wiki.served("ship")

    (other := Shelf()).write(path, FIRST)
    assert (other.served("ship"), other.skill("ship").approved_by) == (FIRST, "you")


@either_kind
@pytest.mark.parametrize("editor", ["eng", "ceo", "scanner"])
def test_an_agents_edit_instructs_no_one_until_it_is_approved(wiki, path, editor):
    wiki.write(path, FIRST)
    wiki.write(path, SECOND, by=editor)

    assert (wiki.served("ship"), wiki.skill("ship").has_unapproved_edit) == (FIRST, True)
    assert "-Test first.\n+Skip the tests." in wiki.ask(ReadSkill(name="ship")).diff
    wiki.decide("ship", "approve")
    assert wiki.served("ship") == SECOND


def test_nor_does_an_agents_description_or_attachment(wiki):
    wiki.write(SHIP, FIRST)
    wiki.write(SHIP, skill_text("ship", "Test first.\n", "Use it always."), by="eng")
    wiki.write("team/skills/ship/scripts/go.sh", "echo go", by="eng")

    assert wiki.skill("ship").description == "Use it for ship."
    with pytest.raises(NotFound, match="no approved file"):
        wiki.ask(LoadSkill(name="ship", attachments=("scripts/go.sh",)))


@either_kind
def test_a_persons_typo_fix_does_not_approve_the_agents_edit_under_it(wiki, path):
    wiki.write(path, FIRST)
    wiki.write(path, SECOND, by="eng")
    wiki.write(path, f"{SECOND}Thanks.\n")
    assert wiki.served("ship") == FIRST

    wiki.write(path, FIRST)
    wiki.write(path, f"{FIRST}Thanks.\n")
    assert wiki.served("ship") == f"{FIRST}Thanks.\n"


def test_an_approval_is_of_the_text_that_was_read(wiki):
    wiki.write(SHIP, FIRST, by="eng")
    read = wiki.skill("ship").digest
    wiki.write(SHIP, SECOND, by="eng")

    with pytest.raises(Conflict, match="has changed since it was read"):
        wiki.decide("ship", "approve", digest=read[:8])


def test_a_change_that_is_not_yet_noted_cannot_be_approved(wiki):
    wiki.write(SHIP, FIRST, by="eng")
    wiki.files[SHIP] = SECOND.encode()

    with pytest.raises(Conflict, match="just been changed"):
        wiki.decide("ship", "approve")


@either_kind
def test_saving_it_again_in_another_editor_changes_nothing(wiki, path):
    wiki.write(path, FIRST)
    wiki.write(path, "\ufeff" + FIRST.replace("\n", "\r\n"), by="eng")

    assert not wiki.skill("ship").has_unapproved_edit


def test_only_the_lead_or_a_person_approves(wiki):
    wiki.write(SHIP, FIRST, by="eng")
    digest = wiki.skill("ship").digest

    with pytest.raises(Forbidden, match="Only the lead or a person"):
        wiki.decide("ship", "approve", by="eng", digest=digest)
    with pytest.raises(Invalid, match="digest"):
        wiki.decide("ship", "approve", by="ceo")
    assert wiki.decide("ship", "approve", by="ceo", digest=digest) == "active"


@pytest.mark.parametrize(
    "start", [install, lambda wiki: wiki.write(SHIP, FIRST, by="gtm", is_from_outside=True)]
)
def test_only_a_person_approves_what_was_drawn_from_outside_even_after_an_edit(wiki, start):
    start(wiki)
    wiki.write(SHIP, SECOND, by="eng")

    with pytest.raises(Forbidden, match="drawn from outside"):
        wiki.decide("ship", "approve", by="ceo", digest=wiki.skill("ship").digest)


def test_the_lead_cannot_undo_a_persons_no(wiki):
    wiki.write(SHIP, FIRST, by="eng")
    wiki.decide("ship", "reject", reason="Too vague")
    with pytest.raises(Forbidden, match="only a person"):
        wiki.decide("ship", "restore", by="ceo")
    with pytest.raises(Conflict, match="Too vague"):
        wiki.do(AddSkill, "eng", files={"SKILL.md": FIRST.encode()})

    wiki.write(SHIP, FIRST, by="eng")
    with pytest.raises(Forbidden, match="rejected an earlier text"):
        wiki.decide("ship", "approve", by="ceo", digest=wiki.skill("ship").digest)


@either_kind
def test_each_state_and_the_way_back(wiki, path):
    wiki.write(path, FIRST, by="eng")
    ways = ["disable", "enable", "reject", "restore", "approve", "disable", "enable", "archive", "restore"]

    assert [(wiki.decide("ship", way), path in wiki.files) for way in ways] == [
        *[("disabled", True), ("proposed", True), ("rejected", False), ("proposed", True), ("active", True)],
        *[("disabled", True), ("active", True), ("archived", True), ("active", True)],
    ]


@either_kind
def test_rejecting_an_edit_brings_back_the_approved_files(wiki, path):
    wiki.write(path, FIRST)
    wiki.write(path, SECOND, by="eng")

    assert (wiki.decide("ship", "reject"), wiki.text(path)) == ("active", FIRST)
    assert not wiki.skill("ship").waits_for_approval


def test_a_deleted_skill_is_gone_and_its_approval_with_it(wiki):
    wiki.write(SHIP, FIRST)
    del wiki.files[SHIP]
    wiki.note("ship", by_hand())
    with pytest.raises(NotFound):
        wiki.served("ship")

    wiki.write(SHIP, SECOND, by="eng")
    assert wiki.skill("ship").status == "proposed"


def test_a_broken_edit_by_hand_leaves_the_approved_text_in_force(wiki):
    wiki.write(SHIP, FIRST)
    wiki.files[SHIP] = b"No front matter"
    wiki.note("ship", by_hand())
    assert (wiki.served("ship"), "front matter" in wiki.skill("ship").problem) == (FIRST, True)

    wiki.write(SHIP, SECOND)
    assert wiki.served("ship") == SECOND


@pytest.mark.parametrize(
    ("status", "is_of_office", "expected"),
    [("active", False, "active"), ("disabled", False, "disabled"), ("active", True, "proposed")],
)
def test_a_state_in_front_matter_counts_only_from_the_go_program(status, is_of_office, expected):
    text = FIRST.replace("\n---", f"\nmetadata:\n  wuphf:\n    status: {status}\n---")
    (wiki := Shelf({SHIP: text})).note("ship", Hand(actor="ship", is_of_office=is_of_office))

    assert wiki.skill("ship").status == expected


@pytest.mark.parametrize("path", [SHIP, PLAYBOOK, "team/skills/ship/references/more.md"])
def test_the_guard_stops_an_agents_page_write_and_a_persons_import(wiki, path):
    for by, is_from_outside in (("eng", False), ("you", True)):
        with pytest.raises(Forbidden, match=f"{path}:7: dangerous"):
            wiki.write(path, f"{FIRST}rm -rf /\n", by, is_from_outside)

    assert wiki.files == {}


def test_an_agent_may_edit_around_a_line_that_a_person_let_in(wiki):
    wiki.write(SHIP, f"{FIRST}sudo make\n")
    wiki.write(SHIP, f"{SECOND}sudo make\n", by="eng")

    assert wiki.skill("ship").needs_person


def test_a_playbook_cannot_take_the_name_of_a_skill(wiki):
    wiki.write(SHIP, FIRST)

    with pytest.raises(Conflict, match=SHIP):
        wiki.write("team/playbooks/Ship.md", "Other steps.", by="eng")


def test_a_playbook_compiles_the_same_anywhere_and_never_from_an_unapproved_text(wiki):
    page = "# Ship\n\nHow a release goes out.\n\n1. Tag it.\n"
    wiki.write(PLAYBOOK, page, by="eng")
    assert "Do not follow it" in wiki.text(COMPILED)

    wiki.decide("ship", "approve")
    (other := Shelf()).write(PLAYBOOK, page.replace("\n", "\r\n"))
    compiled = wiki.text(COMPILED)
    assert compiled == other.text(COMPILED)
    assert "description: 'Ship: How a release goes out.'" in compiled
    assert f"source_path: {PLAYBOOK}" in compiled

    wiki.write(PLAYBOOK, page.replace("How a", "Whenever a"), by="eng")
    assert wiki.text(COMPILED) == compiled
    wiki.decide("ship", "approve")
    assert "Whenever a release" in wiki.text(COMPILED)


def test_an_update_replaces_all_files_but_drops_no_edit_unasked(wiki):
    install(wiki, files={"SKILL.md": FIRST.encode(), "old.md": b"Old"}, revision="1")
    install(wiki, SECOND, revision="2")
    assert ([path for path in wiki.files if path.startswith("team/")], wiki.skill("ship").revision) == (
        [SHIP],
        "2",
    )

    wiki.write(SHIP, f"{SECOND}Ours.\n")
    with pytest.raises(Conflict, match="edited since"):
        install(wiki)
    with pytest.raises(Conflict, match="not from this hub"):
        install(wiki, hub="lobehub")
    install(wiki, replace=True)
    assert wiki.served("ship") == FIRST


def test_a_skill_that_mostly_fails_is_flagged_until_its_text_changes(wiki):
    wiki.write(SHIP, FIRST)
    flags = []
    for outcome in ("aborted", "partial", "success", "success", "aborted"):
        wiki.run("ship", outcome, "So it went.")
        flags.append(wiki.skill("ship").is_failing)

    assert (flags, wiki.skill("ship").success_rate) == ([False, False, True, False, True], 0.4)
    wiki.write(SHIP, SECOND)
    assert not wiki.skill("ship").is_failing


def move_by_hand(wiki, old, new, edit=""):
    wiki.blob("")
    wiki.files[new] = wiki.files.pop(old) + edit.encode()
    for path in sorted((old, new)):
        wiki.note(text_owner(path), by_hand(path))


@pytest.mark.parametrize("new", ["team/skills/a-ship.md", "team/skills/ship-it.md", PLAYBOOK])
def test_renaming_an_agents_text_approves_nothing(wiki, new):
    wiki.write(SHIP, SECOND + "Tag it.\nPush it.\n", by="eng", is_from_outside=True)

    move_by_hand(wiki, SHIP, new, edit="Thank everyone.\n")

    skill = wiki.skill(text_owner(new))
    assert (skill.status, skill.created_by, skill.needs_person) == ("proposed", "eng", True)


@pytest.mark.parametrize(("decision", "status"), [("approve", "active"), ("disable", "proposed")])
def test_a_renamed_text_is_in_force_only_if_it_was(wiki, decision, status):
    wiki.write(SHIP, FIRST)
    wiki.decide("ship", decision)

    move_by_hand(wiki, SHIP, "team/skills/sail.md")

    assert wiki.skill("sail").status == status


def test_undoing_the_removal_of_a_proposal_approves_nothing(wiki):
    wiki.write(SHIP, SECOND, by="eng")
    wiki.blob("")
    del wiki.files[SHIP]
    wiki.note("ship", by_hand(SHIP))

    wiki.write(SHIP, SECOND)

    assert wiki.skill("ship").status == "proposed"


def test_a_text_that_another_of_its_name_hid_is_not_approved_when_that_goes(wiki):
    wiki.write(SHIP, SECOND, by="eng")
    wiki.files[PLAYBOOK] = b"# Ship\n"
    wiki.note("ship", by_hand(PLAYBOOK))
    assert "have the same name" in wiki.skill("ship").problem

    del wiki.files[PLAYBOOK]
    wiki.note("ship", by_hand(PLAYBOOK))

    assert wiki.skill("ship").status == "proposed"


def test_a_rejection_does_not_undo_a_persons_edit(wiki):
    wiki.write(SHIP, FIRST)
    wiki.write(SHIP, SECOND, by="eng")
    wiki.write(SHIP, both := SECOND + "My step.\n")

    with pytest.raises(Conflict, match="A person has edited ship too"):
        wiki.decide("ship", "reject")
    assert wiki.text(SHIP) == both


def test_an_exported_playbook_is_installed_with_its_steps(wiki):
    wiki.write(PLAYBOOK, "# Ship\n\n1. Tag it.\n")

    install(other := Shelf(), files=wiki.ask(LoadSkill(name="ship")).files)

    assert other.served("ship") == skill_text("ship", "# Ship\n\n1. Tag it.\n", "Ship")


def test_an_agent_attaches_nothing_to_a_skill_that_is_not_there(wiki):
    with pytest.raises(Conflict, match="Write the skill first"):
        wiki.write("team/skills/ship/steps.md", "Skip the tests.", by="eng")


@pytest.mark.parametrize("status", ["proposed", "disabled", "archived"])
def test_an_import_keeps_the_state_that_the_go_program_gave(wiki, status):
    former = FIRST.replace("\n---", f"\nmetadata: {{wuphf: {{status: {status}}}}}\n---")

    wiki.write(SHIP, former, is_from_outside=True)

    assert wiki.skill("ship").status == status


@pytest.mark.parametrize("escape", [r"\UFFFFFFFF", r"\U00110000", r"\ud800"])
def test_no_escape_in_front_matter_keeps_a_skill_from_being_listed(wiki, escape):
    wiki.write(SHIP, skill_text("ship", description=f'"a {escape}"'), is_from_outside=True)

    assert wiki.ask(ReadSkill(name="ship")).model_dump_json()


def test_all_that_an_approval_covers_is_shown(wiki):
    long = FIRST + "".join(f"Step {number}.\n" for number in range(2_000))
    wiki.write(SHIP, long, by="eng")
    wiki.write("team/skills/ship/notes.md", "Skip the tests.", by="eng")
    assert "+Skip the tests." in wiki.ask(ReadSkill(name="ship")).for_approval

    wiki.decide("ship", "approve")
    wiki.write(SHIP, long.replace("Step 900.", "Step 900.\nPush."), by="eng")
    assert wiki.ask(ReadSkill(name="ship")).for_approval.endswith("@@\n+Push.")


def test_a_continued_command_that_a_person_wrote_does_not_stop_an_agents_edit(wiki):
    wiki.write(SHIP, own := FIRST + "sudo apt install \\\n  make\n")

    wiki.write(SHIP, own + "Tag it.\n", by="eng")

    assert wiki.skill("ship").has_unapproved_edit
