"""What is known about predicates. They are open: any other is taken as it comes."""

from typing import NamedTuple

from wuphf_domain.memory.names import Ref, name_key, without_legal_form
from wuphf_domain.memory.rows import FactType

_MISFITS = (
    ("role_at", "people"),
    ("job_title", "people"),
    ("reports_to", "companies"),
    ("job_title", "companies"),
)


class Predicate(NamedTuple):
    name: str
    # None where it is not known whether a second value replaces the first.
    is_single: bool | None = None
    type: FactType = "observation"
    # The kind of entity that its object is, if it is one.
    object_kind: str | None = None

    @property
    def takes_a_date(self) -> bool:
        return self.name == "deadline" or self.name.endswith("_date")

    def fits(self, object_kind: str | None) -> bool:
        """No one's manager is a firm, and no one's employer a person. A firm may own a thing."""
        return (self.name, object_kind) not in _MISFITS


_KNOWN = {
    Predicate("role_at", True, "status", "companies"): (
        "works_at works_for work_at employer employed_at employed_by working_at started_at starts_at"
    ),
    Predicate("job_title", True, "status"): "title role position job works_as has_title has_role promoted_to",
    Predicate("reports_to", True, "relationship", "people"): "manager boss managed_by has_manager supervisor",
    Predicate("based_in", True, "status"): "lives_in located_in location headquarters headquartered_in",
    Predicate("owner", True, "relationship", "people"): "led_by lead owned_by",
    Predicate("ceo", True, "relationship", "people"): "has_ceo",
    Predicate("status", True, "status"): "has_status",
    Predicate("stage", True, "status"): "deal_stage",
    Predicate("deadline", True, "status"): "due due_date due_on due_by",
    Predicate("launch_date", True, "status"): "launches_on release_date",
    Predicate("start_date", True, "status"): "starts_on",
    Predicate("renewal_date", True, "status"): "renews_on",
    Predicate("price", True, "status"): "costs",
    Predicate("budget", True, "status"): "has_budget",
    Predicate("headcount", True, "status"): "employee_count",
    Predicate("time_zone", True, "background"): "timezone",
    Predicate("birthday", True, "background"): "born_on",
    Predicate("leads", False, "relationship"): "runs heads",
    Predicate("manages", False, "relationship"): "",
    Predicate("champions", False, "relationship"): "sponsors",
    Predicate("involved_in", False, "relationship"): "works_on",
    Predicate("member_of", False, "relationship"): "belongs_to",
    Predicate("customer_of", False, "relationship"): "",
    Predicate("knows", False, "relationship"): "works_with",
    Predicate("uses", False): "use using",
    Predicate("speaks", False, "background"): "language",
}
_MANY_VALUED = """
    advises attended child client colleague competitor contact customer daughter brother decided
    dislikes email friend goal has hobby interest invested_in investor likes met needs note owns partner
    phone prefers product project risk said sister skill son studied_at supplier tag task wants
"""
_BY_SPELLING = {name: Predicate(name, False) for name in _MANY_VALUED.split()} | {
    spelling: predicate
    for predicate, synonyms in _KNOWN.items()
    for spelling in (predicate.name, *synonyms.split())
}


def predicate_of(spelling: str, object_kind: str | None = None) -> Predicate:
    name = name_key(spelling).replace("-", "_")
    # One joins a firm in place of another, and a project beside the others.
    if name in ("joined", "joins", "moved_to") and object_kind in ("companies", "customers"):
        name = "role_at"
    return _BY_SPELLING.get(name) or _BY_SPELLING.get(name.removeprefix("is_")) or Predicate(name)


def value_key(value: str) -> str:
    """Equal for `Acme`, `ACME Inc.` and `company:acme`. In a number, every sign counts."""
    if ref := Ref.parse(value):
        value = ref.slug
    elif not any(map(str.isalpha, value)):
        return "".join(value.split())
    return without_legal_form(name_key(value))
