import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from wuphf_domain.text import one_line
from wuphf_domain.wiki.markdown import as_plain_text, keeping_wikilinks

PIECES = ["[[Bo]]", "(http://example.invalid)", "12", "&amp;", "---", *"a1.) !#>+-=*_`~[]<(:\\"]


@pytest.mark.parametrize("escape", [as_plain_text, keeping_wikilinks])
@given(words=st.lists(st.sampled_from(PIECES), max_size=8).map("".join).filter(str.strip))
@example(words="12. Dezember ist ihr Geburtstag")
@example(words="2026)")
@example(words="[[Bo]](http://example.invalid)")
def test_words_are_rendered_as_they_were_given(escape, words):
    blocks = MarkdownIt("commonmark").parse(escape(words))

    assert [block.type for block in blocks] == ["paragraph_open", "inline", "paragraph_close"]
    assert [(span.type, span.content) for span in blocks[1].children] == [("text", one_line(words))]


def test_a_wikilink_is_kept_unless_it_would_cite_a_fact():
    assert keeping_wikilinks("[[Bo|b]] (CEO) [[^1f]]") == r"[[Bo|b]] (CEO) \[\[^1f\]\]"
