import pytest

from wuphf_domain.memory.conditions import Cell, Condition, magnitude


@pytest.mark.parametrize(
    ("value", "size"),
    [
        ("40000", 40_000),
        ("$40,000.50", 40_000.5),
        ("EUR 40k", 40_000),
        ("1.5 million euros", 1.5e6),
        ("-3", -3),
        ("−5", -5),
        (".5M", 500_000),
        ("40%", 40),
        ("12 months", 12),
        ("2025", 2025),
        ("2000 USD", 2000),
    ],
)
def test_an_amount_is_read_as_people_write_it(value, size):
    assert magnitude(value) == (False, size)


@pytest.mark.parametrize(
    "value", ["soon", "1,5", "10-20k", "03/04/2025", "9 March", "1.000,50", "<10k", "12.500 €", "1Password"]
)
def test_what_could_be_read_in_two_ways_has_no_size(value):
    assert magnitude(value) is None


@pytest.mark.parametrize(
    ("condition", "value", "holds"),
    [
        ("employer = ACME Inc.", "Acme", True),
        ("budget=40k", "$40,000", True),
        ("deadline<1 April 2025", "2025-03-04", True),
        ("deadline>5", "2025-03-04", False),
        ("text~ZÜRICH", "Lives in Zurich.", True),
        ("text!~pilot", "Runs a pilot.", False),
        ("address=10 Main Street", "10 Downing Street", False),
        ("version=1.1", "1.10", False),
        ("stage!=lost", None, True),
        ("!replied", "No", True),
        ("stage", None, False),
    ],
)
def test_a_condition(condition, value, holds):
    assert Condition.parse(condition).holds([Cell(value, value)] if value else []) == holds
