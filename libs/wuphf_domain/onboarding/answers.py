"""What the owner typed about the company, as a source that pages can cite."""

from wuphf_domain.office.config import Config
from wuphf_domain.onboarding.claims import Claim
from wuphf_domain.onboarding.scans import ScanSource, Topic
from wuphf_domain.text import lines_of, one_line
from wuphf_domain.wiki.artifacts import Source

_TITLE = "Your answers"
_LABELS: dict[str, tuple[str, Topic]] = {
    "company_name": ("Company", "about"),
    "company_description": ("What it does", "about"),
    "company_goals": ("Goals", "about"),
    "company_website": ("Website", "about"),
    "owner_name": ("Owner", "owner"),
    "owner_role": ("The owner's role", "owner"),
}


def answers_in(config: Config) -> Source | None:
    given = {label: one_line(getattr(config, key), 400) for key, (label, _) in _LABELS.items()}
    text = "\n".join(f"{label}: {answer}\n" for label, answer in given.items() if answer)
    return Source(source="onboarding", text=text, title=_TITLE, source_type="manual") if text else None


def claims_in_answers(path: str, artifact: str) -> list[Claim]:
    """From the artifact, not the settings, since secrets are masked there."""
    topics, source = dict(_LABELS.values()), ScanSource(name=_TITLE, path=path)
    return [
        Claim(topic, line, line, source, number)
        for number, line in enumerate(lines_of(artifact), start=1)
        if (topic := topics.get(line.partition(":")[0]))
    ]
