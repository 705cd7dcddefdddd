import pytest

from wuphf_domain.dates import read_date


@pytest.mark.parametrize(
    "text",
    ["2024-03-15", "20240315", "15/03/2024", "3/15/2024", "15.3.2024", "15 MARCH 2024", "March 15th, 2024"],
)
def test_spellings_of_one_day_agree(text):
    assert read_date(text).isoformat() == "2024-03-15T00:00:00"


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-04t10:00:00+02:00",
        "20240304T080000Z",
        "Mon, 4 Mar 2024 10:00:00 +0200",
        "2024/03/04 8:00 GMT",
    ],
)
def test_spellings_of_one_moment_agree(text):
    assert read_date(text) == read_date("2024-03-04T08:00:00+00:00")


@pytest.mark.parametrize("text", ["03/04/2024", "2024", "March 2024"])
def test_what_could_be_several_days_is_refused(text):
    with pytest.raises(ValueError, match="more than one day"):
        read_date(text)


@pytest.mark.parametrize(
    "value", [20240315, "1710460800", "15 March", "15/03/24", "4 Mar 2024 10:00 CST", "soon", ""]
)
def test_what_is_no_full_date_is_refused(value):
    with pytest.raises(ValueError, match="2025-03-04"):
        read_date(value)
