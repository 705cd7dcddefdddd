import subprocess

import pytest

from tests.support.memory import Wiki, proposal
from tests.support.office import WUPHF
from tests.support.repositories import put_files

PAGE, LOG = "team/people/ana.md", "wiki/facts/person/ana.jsonl"


@pytest.fixture
def wiki():
    wiki = Wiki()
    wiki.source = wiki.extract(
        "2026-01-05", "Hello.\nAna uses Vim.\n", proposal("Ana uses Vim.", "Ana", "uses", "Vim")
    )
    wiki.brief()
    return wiki


def check(folder, wiki, *flags):
    put_files(folder, wiki.files)
    done = subprocess.run([WUPHF, "wiki", "check", folder, *flags], capture_output=True, text=True)
    assert done.stderr == ""
    return done.returncode, done.stdout.splitlines()[:-1]


def test_a_sound_wiki_passes_and_a_broken_link_only_warns(tmp_path, wiki):
    assert check(tmp_path, wiki) == (0, [])

    wiki.files["team/note.md"] = b"# Note\n\n[[Ana]] and [[Bo]]\n"

    assert check(tmp_path, wiki) == (0, ["team/note.md:3: warning: The link to Bo leads to no file."])
    assert check(tmp_path, wiki, "--strict")[0] == 1


def test_each_fault_is_named_by_file_and_line(tmp_path, wiki):
    wiki.edit(wiki.source, "Vim", "Emacs")
    wiki.files[LOG] += b'{"id": \n{"op": "retire", "fact_id": "gone", "created_at": "2026-01-01"}\n'
    wiki.edit(PAGE, "<!-- wuphf:brief:end -->", "")
    wiki.files |= {
        "team/a.md": b"---\ntitle: A\n\nIt says so.[^0123456789abcdef]\n<<<<<<< HEAD\n",
        "team/b.md": "Fine\nCaf\xe9\n".encode("latin-1"),
        "team/people/bo.md": b"---\ncanonical_slug: nobody\n---\n",
        "team/playbooks/.compiled/ship/SKILL.md": (
            b"---\nname: ship\ndescription: How: so\nsource_path: team/gone.md\n---\n"
        ),
        "wiki/facts/animal/cat.jsonl": b"",
    }

    status, lines = check(tmp_path, wiki)

    expected = {
        "team/a.md:1": "never closed",
        "team/a.md:4": "no log holds",
        "team/a.md:5": "conflict",
        "team/b.md:2": "not UTF-8",
        f"{PAGE}:13": "no partner",
        "team/people/bo.md:1": "people/nobody",
        "team/playbooks/.compiled/ship/SKILL.md:1": "team/gone.md",
        "wiki/facts/animal/cat.jsonl:1": "not read",
        f"{LOG}:1": "quote does not stand",
        f"{LOG}:2": "not JSON",
        f"{LOG}:3": "gone",
    }
    found = dict(line.split(": error: ") for line in lines)
    assert (status, list(found)) == (1, list(expected))
    assert [place for place, words in expected.items() if words not in found[place]] == []
