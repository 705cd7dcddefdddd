import pytest
from hypothesis import given
from hypothesis import strategies as st

from wuphf_domain.text import one_line
from wuphf_domain.wiki.front_matter import body_of, read_keys, with_keys

NOT_YAML = "---\ndescription: Deploys: how\nAliases:\n- Ana\n- 'A. Silva'\n# mine\nslug: 007\n---\nBody\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_key_is_read_though_the_whole_is_not_yaml(newline):
    assert read_keys(NOT_YAML.replace("\n", newline), "description", "aliases", "slug", "absent") == {
        "description": "Deploys: how",
        "aliases": ["Ana", "A. Silva"],
        "slug": "007",
    }


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_change_leaves_every_other_byte(newline):
    changed = with_keys(NOT_YAML.replace("\n", newline), {"aliases": None, "slug": "ana", "archived": True})

    expected = "---\ndescription: Deploys: how\n# mine\nslug: ana\narchived: true\n---\nBody\n"
    assert changed == expected.replace("\n", newline)


@given(st.text().map(one_line).filter(str.isprintable))
def test_any_line_of_text_stays_a_value(value):
    page = with_keys("# Title\n", {"name": value, "aliases": [value]})

    assert read_keys(page, "name", "aliases") == {"name": value, "aliases": [value]}
    assert body_of(page) == with_keys(page, {"name": None, "aliases": None}) == "# Title\n"
