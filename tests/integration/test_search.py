import pytest

from tests.support.office import unique
from tests.support.repositories import commit_by_hand


@pytest.fixture
def folder():
    return f"team/{unique('area')}/"


def places(hits):
    return [(hit["path"].rpartition("/")[2], hit["line"], hit["end_line"]) for hit in hits]


def test_a_hit_names_its_path_and_lines(office, folder):
    text = (
        "# Depots\n\nThe northern depot is the one that ships all\nof our herons.\n\n- Otters go by rail.\n"
    )
    office.write(f"{folder}depots.md", text)
    office.settle()

    [hit] = office.search("Who shipped a heron?", under=folder, k=1)

    assert (hit["type"], hit["path"], hit["line"], hit["end_line"]) == ("page", f"{folder}depots.md", 3, 4)
    assert hit["text"] == "The northern depot is the one that ships all of our herons."
    assert places(office.search("otter", under=folder, without="meaning")) == [("depots.md", 6, 6)]


def test_a_file_is_found_alike_however_it_was_saved(office, folder):
    text = "# Café\n\nCrème brûlée à Zürich.\n"
    saved = {
        "plain": text.encode(),
        "windows": text.replace("\n", "\r\n").encode("utf-8-sig"),
        "notepad": text.encode("utf-16"),
        "decomposed": "# Cafe\u0301\n\nCre\u0300me bru\u0302le\u0301e a\u0300 Zu\u0308rich.\n".encode(),
    }
    commit_by_hand(office.wiki, {f"{folder}{name}.md": content for name, content in saved.items()})
    office.settle()

    hits = office.search("ZURICH", under=folder)

    assert [(h["title"], h["line"], h["text"]) for h in hits] == [("Café", 3, "Crème brûlée à Zürich.")] * 4


def test_a_word_is_found_in_any_script_and_whatever_it_is_joined_to(office, folder):
    lines = {
        "発売": "新製品の発売は三月です。",
        "ЕЛКА": "Это ёлка.",
        "ΑΘΗΝΑ": "Στην Αθήνα.",
        "محمد": "مُحَمَّد هنا.",
        "שלום": "שָׁלוֹם לכם.",
        "ไทย": "ภาษาไทยง่าย",
        "किताब": "यह किताब है।",
        "서울": "서울에서 만나요.",
        "STRASSE": "Die Straße.",
        "ecole": "À l'école.",
        "stressed": "It is _stressed_.",
        "launch": "Set launch_date.",
        "yaml": "See config.yaml.",
        "3.14": "Version 3.14, not 14.",
    }
    office.write(f"{folder}scripts.md", "\n\n".join(lines.values()))
    office.settle()

    assert {word: office.search(word, under=folder)[0]["text"] for word in lines} == lines


def test_the_index_follows_edits_and_deletions(office, folder):
    office.write(f"{folder}a.md", "Herons.\n\nOtters.\n")
    office.write(f"{folder}b.md", "Badgers.\n")
    office.settle()
    office.write(f"{folder}a.md", "Otters.\n", "replace")
    office.git("rm", f"{folder}b.md")
    office.git("commit", "--message=Remove")
    office.settle()

    assert places(office.search("herons otters badgers", under=folder)) == [("a.md", 1, 1)]


def test_hits_can_be_narrowed_by_type_and_grouped_by_page(office, folder):
    word, channel = unique("word"), office.new_channel()
    office.write(f"{folder}page.md", f"- {word} one\n- {word} two\n")
    office.post("/artifacts", source="notes", text=word)
    posted = office.say(channel, word)
    office.settle()

    assert sorted(hit["type"] for hit in office.search(word)) == ["artifact", "message", "page", "page"]
    assert places(office.search(word, type="page", group="page")) == [("page.md", 1, 1)]
    [message] = office.search(word, type="message")
    assert (message["channel"], message["message_id"]) == (channel, posted)


def test_a_page_is_found_by_its_name(office, folder):
    office.write(f"{folder}Quarterly Budget.md", "")
    office.settle()

    assert places(office.search("budget", under=folder)) == [("Quarterly Budget.md", 1, 1)]


@pytest.mark.parametrize(
    "words", ['text:* OR "', "(", "\\", "/.*/", "".join(map(chr, range(0x4E00, 0x4E00 + 500)))], ids=len
)
def test_a_query_has_no_syntax(office, folder, words):
    office.write(f"{folder}page.md", "Herons.")
    office.settle()

    assert office.search(words, under=folder) == []
