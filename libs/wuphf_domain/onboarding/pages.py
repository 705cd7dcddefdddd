"""The about, owner and product pages, with a citation on every claim."""

from collections.abc import Sequence

from wuphf_domain.memory.editing import ARCHIVIST
from wuphf_domain.office.config import Config
from wuphf_domain.onboarding.claims import Claim
from wuphf_domain.onboarding.scans import Topic
from wuphf_domain.wiki.history import Revision, WikiFile
from wuphf_domain.wiki.markdown import as_plain_text, link
from wuphf_domain.wiki.writes import WikiWrite, write_page

PATHS: dict[Topic, str] = {
    "about": "team/about/company.md",
    "owner": "team/about/owner.md",
    "product": "team/about/product.md",
}
_COMMIT_MESSAGE = "Write from the onboarding scan"


def page_text(topic: Topic, claims: Sequence[Claim], config: Config) -> str:
    """A section for each source, so that a "we" or a "she" is read where it was said."""
    lines, footnotes = [f"# {as_plain_text(_title(topic, config))}"], list[str]()
    for source in dict.fromkeys(claim.source for claim in claims):
        lines += ["", f"## {as_plain_text(source.name)}", ""]
        for claim in (each for each in claims if each.source == source):
            mark = f"[^{len(footnotes) + 1}]"
            cited = link(source.name, PATHS[topic], source.path, claim.line)
            lines.append(f"- {as_plain_text(claim.text)}{mark}")
            footnotes.append(f"{mark}: “{as_plain_text(claim.quote)}” {cited}.")
    return "\n".join([*lines, "", *footnotes, ""])


def is_untouched(page: WikiFile, last: Revision) -> bool:
    """Whether the page is just as a scan left it. Only then may another scan replace it."""
    return (last.actor, last.subject, last.version) == (ARCHIVIST, _COMMIT_MESSAGE, page.version)


def page_write(topic: Topic, text: str, over: WikiFile | None) -> WikiWrite:
    version = over.version if over else None
    write = write_page(
        ARCHIVIST, PATHS[topic], text, "replace" if over else "create", _COMMIT_MESSAGE, version
    )
    return write.model_copy(update={"is_from_outside": True})


def _title(topic: Topic, config: Config) -> str:
    company = config.company_name.strip() or "the company"
    return {
        "about": f"About {company}",
        "owner": f"About {config.owner_name.strip() or 'the owner'}",
        "product": f"What {company} offers",
    }[topic]
