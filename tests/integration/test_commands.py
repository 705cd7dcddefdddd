import json
import socket
import subprocess

import httpx2
import psycopg
import pytest

from tests.support.office import SERVICES, unique
from tests.support.repositories import put_files
from wuphf_domain.limits import FILE_BYTES, FILES_PER_WRITE


@pytest.fixture
def to():
    return f"team/{unique('vault')}"


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_import_keeps_names_and_bytes_and_can_be_repeated(office, tmp_path, to):
    kept = {
        'Notes/A "quoted" name.md': b"\xef\xbb\xbf# One\r\n",
        "日本語/メモ.MD": "メモ".encode(),
        "empty.md": b"",
        "picture.png": bytes(range(256)),
        **{f"many/{number}.md": b"%d" % number for number in range(FILES_PER_WRITE)},
    }
    put_files(tmp_path, kept | {".obsidian/app.json": "{}"})

    office.cli("import", tmp_path, "--to", to)
    head = office.git("rev-parse", "HEAD")
    office.cli("import", tmp_path, "--to", to)

    assert files_in(office.wiki / to) == kept
    assert (office.git("rev-parse", "HEAD"), office.git("status", "--porcelain", to)) == (head, "")


def test_import_loses_neither_of_two_names_that_differ_in_case(office, tmp_path, to):
    put_files(tmp_path, {"Plan.md": "upper", "plan.md": "lower"})
    on_disk = sorted(files_in(tmp_path).values())

    office.cli("import", tmp_path, "--to", to)

    imported = files_in(office.wiki / to)
    assert sorted(imported.values()) == on_disk
    assert len({name.lower() for name in imported}) == len(on_disk)


def test_import_names_what_it_leaves_out_and_takes_the_rest(office, tmp_path, to):
    office.write(f"{to}/edited.md", "the wiki's")
    office.write(f"{to}/TWIN.md", "the wiki's")
    put_files(
        tmp_path,
        {"edited.md": "mine", "twin.md": "mine", "huge.md": b"x" * (FILE_BYTES + 1), "fine.md": "mine"},
    )

    done = office.cli("import", tmp_path, "--to", to, check=False)

    assert done.returncode == 1
    assert all(name in done.stderr for name in ("edited.md", "twin.md", "huge.md"))
    assert files_in(office.wiki / to) == {
        "edited.md": b"the wiki's",
        "TWIN.md": b"the wiki's",
        "fine.md": b"mine",
    }
    office.cli("import", tmp_path / "edited.md", "--to", to, "--overwrite")
    assert (office.wiki / to / "edited.md").read_text() == "mine"


def test_search_prints_path_and_line_and_no_terminal_codes(office, to):
    word = unique("word")
    office.write(f"{to}/page.md", f"# Title\n\nAbout {word} \x1b[2J.\n")
    office.settle()

    assert office.cli("search", word).stdout == f"{to}/page.md:3\n    About {word} [2J.\n"


def test_status_lists_the_processes_also_while_the_broker_is_down(office):
    office.settle()
    assert "up and idle" in office.cli("status").stdout
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = {"WUPHF_WEB_URL": f"http://127.0.0.1:{deaf.getsockname()[1]}"}

        shown = subprocess.check_output(office.command("status", "--json"), env=office.environment | address)

    assert set(json.loads(shown)["processes"]) == SERVICES
    assert "broker" in json.loads(shown)["down"]


def test_tail_shows_a_message_as_it_happens(office):
    channel = office.new_channel()
    command = office.command("tail", "--all")
    with subprocess.Popen(command, env=office.environment, stdout=subprocess.PIPE, text=True) as tail:
        try:
            next(line for line in tail.stdout if f"added #{channel}" in line)
            office.say(channel, "two\nlines")
            assert next(line for line in tail.stdout if f"#{channel}:" in line).endswith(": two lines\n")
        finally:
            tail.terminate()


def test_rebuild_mends_both_projections_and_wakes_no_one(office, to):
    word, channel = unique("word"), office.new_channel()
    office.write(f"{to}/page.md", word)
    office.ask(channel, word)
    before = (office.said(channel), office.get("/wiki/catalog"), len(office.events()))
    with psycopg.connect(office.environment["WUPHF_POSTGRES_URL"]) as connection:
        connection.execute("DELETE FROM wuphf.messages; DELETE FROM wuphf.documents")
    index = "{WUPHF_OPENSEARCH_URL}/{WUPHF_SEARCH_INDEX}".format_map(office.environment)
    everything = {"query": {"exists": {"field": "path"}}}
    httpx2.post(f"{index}/_delete_by_query?refresh=true", json=everything, trust_env=False, timeout=60)
    assert (office.said(channel), office.search(word)) == ([], [])

    office.cli("rebuild")

    assert sorted(hit["type"] for hit in office.search(word)) == ["message", "page"]
    assert (office.said(channel), office.get("/wiki/catalog"), len(office.events())) == before


def recorded(office, name):
    return office.post("/entity/fact", entity_kind="people", entity_slug=name, fact="Likes tea.")["fact_id"]


def test_facts_names_who_may_be_meant_and_tells_what_was_never_true(office):
    surname = unique("muller")
    name = f"Étienne {surname}"
    named = {"entity_kind": "people", "entity_slug": name, "fact_id": recorded(office, name)}
    office.post("/entity/fact/retire", was_never_true=True, **named)
    office.settle()

    unknown = office.cli("facts", "companies", "etienne", surname, check=False)

    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert f"has the name 'etienne {surname}'. Did you mean {name} (people)" in unknown.stderr
    assert office.cli("facts", "people", name).stdout == "No facts.\n"
    assert ", never true, person" in office.cli("facts", "people", name, "--history").stdout
