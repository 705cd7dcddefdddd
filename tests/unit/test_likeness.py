import pytest

from wuphf_domain.likeness import likeness

NAMES = ["Mara Quill", "Étienne Müller", "Tamara Berg", "田中太郎", "🙂"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Mara", ["Mara Quill"]),
        ("quill, m.", ["Mara Quill"]),
        ("Dr Mara Quill", ["Mara Quill"]),
        ("Mara Qiull", ["Mara Quill"]),
        ("etienne muller", ["Étienne Müller"]),
        ("田中", ["田中太郎"]),
        ("Bo Lind", []),
        ("🚀", []),
    ],
)
def test_a_name_is_like_its_parts_and_its_misspellings(typed, meant):
    assert [name for name in NAMES if likeness(typed, name)] == meant
