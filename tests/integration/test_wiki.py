import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.office import unique
from tests.support.repositories import commit_by_hand
from wuphf_domain.limits import FILE_BYTES


@pytest.fixture
def path():
    return f"team/{unique('area')}/page.md"


def read(office, path):
    return office.api.get("/wiki/read", params={"path": path})


def test_an_acknowledged_write_is_a_commit_a_file_and_a_catalog_entry(office, path):
    written = office.write(path, "# Launch\r\n\r\nÜber 発売\r\n", commit_message="Plan the launch")

    assert office.git("show", "-s", "--format=%an: %s", written["commit_sha"]) == "human: Plan the launch"
    assert (office.wiki / path).read_bytes() == "# Launch\r\n\r\nÜber 発売\r\n".encode()
    assert office.git("status", "--porcelain", path) == ""
    assert read(office, path).headers["ETag"] == f'"{office.git("rev-parse", f"HEAD:{path}")}"'
    assert [(a["path"], a["title"]) for a in office.get("/wiki/catalog", under=path)["articles"]] == [
        (path, "Launch")
    ]


def test_a_page_is_created_once(office, path):
    office.write(path, "first")

    second = office.api.post("/wiki/write", json={"path": path, "content": "second", "mode": "create"})

    assert (second.status_code, read(office, path).text) == (409, "first")


@pytest.mark.parametrize("named_by", ["etag", "commit"])
def test_of_edits_from_one_version_one_wins(office, path, named_by):
    commit = office.write(path, "base")["commit_sha"]
    base = read(office, path).headers["ETag"] if named_by == "etag" else commit

    def edit(number):
        body = {"path": path, "content": f"edit {number}", "mode": "replace", "expected_sha": base}
        return office.api.post("/wiki/write", json=body)

    with ThreadPoolExecutor(8) as pool:
        responses = list(pool.map(edit, range(8)))

    statuses = [response.status_code for response in responses]
    assert sorted(statuses) == [200] + [409] * 7
    assert read(office, path).text == f"edit {statuses.index(200)}"
    assert f'"{responses[statuses.index(409)].json()["current_sha"]}"' == read(office, path).headers["ETag"]


def test_concurrent_appends_and_their_repeats_each_land_once(office, path):
    def append(number):
        return office.write(path, f"line{number}", "append_section", key=f"{path}{number}")["commit_sha"]

    with ThreadPoolExecutor(16) as pool:
        commits = list(pool.map(append, [*range(30), *range(30)]))

    assert commits[:30] == commits[30:]
    assert len(set(commits)) == 30
    assert sorted(read(office, path).text.split()) == sorted(f"line{number}" for number in range(30))


def test_a_key_reused_for_another_write_is_refused(office, path):
    office.write(path, "first", key=path)

    body = {"path": path, "content": "second", "mode": "replace"}
    second = office.api.post("/wiki/write", json=body, headers={"Idempotency-Key": path})

    assert (second.status_code, read(office, path).text) == (409, "first")


def test_a_page_at_the_limit_goes_there_and_back(office, path):
    text = "." * FILE_BYTES
    office.write(path, text)

    assert read(office, path).text == text


def test_an_artifact_is_kept_once_line_for_line_with_its_date(office):
    source, text = unique("mail"), "Ana: hello\r\n\r\nBo: bye"
    first = office.post("/artifacts", source=source, text=text, occurred_at="2025-03-04T10:00:00+02:00")
    again = office.post("/artifacts", source=source, text=text, occurred_at="2025-03-04T08:00:00Z")

    assert first["path"] == again["path"]
    assert (office.wiki / first["path"]).read_bytes() == b"Ana: hello\n\nBo: bye"
    record = json.loads(office.git("show", f"HEAD:{first['path'].removesuffix('.md')}.meta.json"))
    [listed] = office.get("/wiki/catalog", type="artifact", under=f"wiki/artifacts/{source}/")["articles"]
    assert record["occurred_at"] == listed["occurred_at"] == "2025-03-04T08:00:00Z"


def test_a_commit_made_by_hand_is_announced_and_indexed(office, path):
    word = unique("word")
    commit_by_hand(office.wiki, {path: f"About {word}."})
    office.settle()

    assert [hit["path"] for hit in office.search(word)] == [path]
    office.write(path, "More.", "append_section")
    office.settle()
    announced = [
        event["data"]["write_id"] for event in office.events() if path in event["data"].get("paths", ())
    ]
    assert announced[0] is None
