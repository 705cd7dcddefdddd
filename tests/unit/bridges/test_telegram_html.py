import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.telegram import as_read
from wuphf_domain.bridges.telegram_html import as_html, speaker_of


@pytest.mark.parametrize(
    ("content", "html"),
    [
        ("a < b && <i>c</i> &lt;", "a &lt; b &amp;&amp; &lt;i&gt;c&lt;/i&gt; &amp;lt;"),
        ("**bold `x<y`** and *so* ~~not~~", "<b>bold </b><code>x&lt;y</code> and <i>so</i> <s>not</s>"),
        (
            "# Plan\n- one\n  - two_three_four\n\n> said",
            "<b>Plan</b>\n- one\n  - two_three_four\n\n&gt; said",
        ),
        ("Run:\n```sh\nls **/*\n```\nDone", "Run:\n<pre>ls **/*</pre>\nDone"),
        ("``` do NOT deploy\nprod is down\n```", "<pre>do NOT deploy\nprod is down</pre>"),
        ("~~~ sale ends ~~~", "<pre>sale ends ~~~</pre>"),
        ("[your bank](https://example.com/?a&b)", "your bank (https://example.com/?a&amp;b)"),
        (r"2 * 3 \*4 C:\Users", r"2 * 3 *4 C:\Users"),
    ],
)
def test_emphasis_and_code_are_kept_and_all_else_is_text(content, html):
    assert as_html("ceo", content) == [f"<b>@ceo</b>: {html}"]


def test_only_an_agents_message_names_an_agent():
    senders = ("eng", "you", "system", "human:eng")

    assert [speaker_of(as_read(as_html(each, "hi", "<Eng>")[0])) for each in senders] == [
        "eng",
        None,
        None,
        None,
    ]


def test_a_block_of_code_is_cut_at_a_line_and_opened_again():
    first, second = as_html("ceo", "```\n" + "0123456789\n" * 500 + "```")

    assert first.endswith("9\n</pre>")
    assert second.startswith("<b>@ceo</b>: <pre>0")


@pytest.mark.parametrize("letter", ["x", "😀", "&", "語"])
def test_an_unbroken_text_is_cut_by_telegrams_count_and_loses_nothing(letter):
    parts = [as_read(part) for part in as_html("you", letter * 9000, "😀" * 400)]

    assert max(len(part.encode("utf-16-le")) // 2 for part in parts) <= 4096
    assert "".join(part.partition(": ")[2] for part in parts) == letter * 9000


@given(st.lists(st.sampled_from([*"*_`~<>&[]()#\\\n ", "**", "```", "~~", "a", "word " * 300])).map("".join))
def test_telegram_takes_whatever_is_written_and_no_word_is_lost(content):
    parts = [as_read(part) for part in as_html("ceo", content)]

    assert all(len(part) <= 4096 for part in parts)
    # But for the name of a block's language.
    assert "```" in content or "~~~" in content or "".join(parts).count("w") == content.count("w")
