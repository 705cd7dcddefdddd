import pytest

from wuphf_domain.wiki.links import Resolver, links_in, names_of, rebased

FILES = {
    "team/people/ana-silva.md": ["Nita"],
    "team/projects/ana-silva.md": [],
    "team/vault/Daily/Note.md": [],
    "team/vault/Café.md": [],
    "team/vault/v1.2.md": [],
    "team/vault/guides/index.md": [],
    "team/vault/pics/map.png": [],
    "team/other/Note.md": [],
}
RESOLVER = Resolver((name, path) for path, aliases in FILES.items() for name in names_of(path, aliases))


@pytest.mark.parametrize(
    ("written", "leads_to"),
    [
        ("[[note]]", "team/vault/Daily/Note.md"),
        ("[[other/Note.md#Part|label]]", "team/other/Note.md"),
        ("| [[Note\\|label]] |", "team/vault/Daily/Note.md"),
        ("[[Note^block]]", "team/vault/Daily/Note.md"),
        ("[[ cafe\u0301 ]]", "team/vault/Café.md"),
        ("[[v1.2]]", "team/vault/v1.2.md"),
        ("[[guides]]", "team/vault/guides/index.md"),
        ("![[map.png|300]]", "team/vault/pics/map.png"),
        ("[[Ana Silva]]", "team/people/ana-silva.md"),
        ("[[projects/ana-silva]]", "team/projects/ana-silva.md"),
        ("[[Nita]]", "team/people/ana-silva.md"),
        ("[[../other/Note]]", "team/other/Note.md"),
        ("[a](Caf%C3%A9.md#part)", "team/vault/Café.md"),
        ('[a](<Daily/Note.md> "title")', "team/vault/Daily/Note.md"),
        ("[a](/pics/map.png)", "team/vault/pics/map.png"),
        ('---\nlinks:\n  - "[[Café]]"\n---\n', "team/vault/Café.md"),
        ("- one\n\n    - [[Café]]", "team/vault/Café.md"),
        ("[[Nowhere]]", None),
        ("[[ote]]", None),
        ("[[wrong/Note]]", None),
        ("[[./Note]]", None),
        ("[a](../../../Café.md)", None),
    ],
)
def test_a_link_leads_where_obsidian_would_take_it(written, leads_to):
    (link,) = links_in(written)

    assert RESOLVER.resolve(link.target, "team/vault/Home.md", is_wikilink=link.is_wikilink) == leads_to


@pytest.mark.parametrize(
    "text",
    [
        "`[[a]]` and ``[[b]] ` ``",
        "```\n[[a]]\n```",
        "> ~~~\n> [[a]]",
        "Code:\n\n    [[a]]",
        "%% [[a]] %% <!-- [[b]] -->",
        "[[#Heading]] [[]] \\[[a]] [[{{date}}]]",
        "[a](https://example.com/a.md) [b](mailto:a@example.com) [c](#part) [d](folder/)",
    ],
)
def test_what_only_looks_like_a_link_is_none(text):
    assert list(links_in(text)) == []


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_link_knows_its_line(newline):
    text = "# Title\n```\ncode\n```\n`a\nb` [[one]]\n\n[[two]]".replace("\n", newline)

    assert [(link.line, link.target) for link in links_in(text)] == [(6, "one"), (8, "two")]


def moved(text):
    return rebased(text, "agents/eng/notebook/idea.md", "team/plans/idea.md", ["My draft.md", "pics/a.png"])


@pytest.mark.parametrize(
    ("written", "rewritten"),
    [
        ('[a](../../../team/b.md#part "title")', '[a](../../team/b.md#part "title")'),
        ("[a](../../../team/)", "[a](../../team/)"),
        ("[a](My%20draft.md)", "[a](../../agents/eng/notebook/My%20draft.md)"),
        ("[a](<./Not yet.md>)", "[a](<../../agents/eng/notebook/Not yet.md>)"),
        ("![](pics/a.png)", "![](../../agents/eng/notebook/pics/a.png)"),
        ("[[ ../../../team/b|label]]", "[[ ../../team/b|label]]"),
        ("[a]: ../../../team/b.md 'title'", "[a]: ../../team/b.md 'title'"),
        ("[a]: <My draft.md>", "[a]: <../../agents/eng/notebook/My draft.md>"),
    ],
)
def test_a_relative_link_leads_to_the_same_file_from_the_new_place(written, rewritten):
    code = "`[a](./b.md)`\r\n```\r\n[a](./b.md)\r\n```\r\n"

    assert moved(f"{code}{written}\r\n") == f"{code}{rewritten}\r\n"


def test_a_link_that_does_not_depend_on_its_place_stays():
    text = "[[My draft]] [a](team/b.md) [b](/c.md) [c](#part) [d](https://example.com/../e.md)\n[^1]: ./run"

    assert moved(text) == text


def test_a_skill_links_to_its_attachments_as_from_their_folder():
    resolver = Resolver([("forms", attachment := "team/skills/pdf/reference/forms.md")])

    assert resolver.resolve("./reference/forms.md", "team/skills/pdf.md", is_wikilink=False) == attachment
    assert resolver.resolve("./reference/forms.md", "team/skills/xls.md", is_wikilink=False) is None
