"""Which tools a turn gets. Each schema is paid for on every request, so it gets none that it cannot use."""

from dataclasses import dataclass

from wuphf_domain.office import steps
from wuphf_domain.office.config import Config
from wuphf_domain.office.roster import Channel, Member
from wuphf_domain.office.trust import Trust
from wuphf_domain.wiki import notebooks
from wuphf_domain.work.tasks import Task

_TALK = (steps.BROADCAST, steps.POLL, steps.STATUS, steps.TASKS, steps.TASK, steps.REQUEST)
_ROOM = (steps.REACT, steps.CHANNELS)
_LEAD = (steps.PLAN, steps.CHANNEL, steps.MEMBER)
_PAGES = (steps.WIKI_SEARCH, steps.WIKI_READ, steps.WIKI_WRITE)
_FACTS = (steps.WIKI_LOOKUP, steps.FACT_RECORD, steps.FACTS, steps.ENTITY_LIST)
_NOTEBOOK = (notebooks.NOTEBOOK_WRITE, notebooks.NOTEBOOK_READ)
_OTHER_MEMORY = (steps.MEMORY_QUERY, steps.MEMORY_WRITE)
_PROMOTION = (notebooks.NOTEBOOK_PROMOTE, notebooks.REVIEW_LIST, notebooks.REVIEW_ACT)
_WORKSPACE = (steps.SHELL, steps.FILE_WRITE)
_LEARNING = (steps.SKILL_RUN, steps.RUN_RECORD, steps.LEARNING_RECORD)
_AUTHORING = (steps.SKILL_CREATE, steps.SKILL_FILE)

# They change the team, or can quote any notebook.
_OWNERS_OWN = (steps.CHANNEL, steps.MEMBER, steps.WIKI_LOOKUP)
# They write or approve what instructs and advises later turns.
_NOT_FOR_OUTSIDERS = (*_AUTHORING, *_PROMOTION, steps.SKILL_REVIEW, steps.RUN_RECORD, steps.LEARNING_RECORD)

MOST_TOOLS = 27
# What a lead gives up, in this order, to stay within that.
_DISPENSABLE = (
    *(steps.SKILL_FILE, notebooks.NOTEBOOK_PROMOTE, steps.REACT, steps.SKILL_CREATE),
    *(steps.STATUS, steps.CHANNELS),
)


@dataclass(frozen=True)
class Post:
    """Who takes a turn, and where."""

    member: Member
    is_lead: bool
    channel: Channel
    task: Task | None = None
    trust: Trust = "owner"

    @property
    def is_private(self) -> bool:
        """Whether the turn may see notebooks and others' DMs, and with them what the owner has confided."""
        return self.trust == "owner" or bool(self.channel.dm_agent)

    @property
    def is_dm(self) -> bool:
        """A task's thread counts as the office, wherever the task was opened."""
        return bool(self.channel.dm_agent) and self.task is None

    @property
    def is_on_task(self) -> bool:
        return self.task is not None and self.task.next_to_act == self.member.slug

    @property
    def is_coding(self) -> bool:
        return (
            self.is_on_task
            and self.task is not None
            and bool(self.task.repo)
            and self.task.status != "review"
            and self.trust != "outsider"
        )

    def may(self, research: str) -> bool:
        return not self.is_dm and research in self.member.research


def _withheld(post: Post, config: Config) -> set[str]:
    groups = {
        _OWNERS_OWN: post.trust != "owner",
        (*_NOTEBOOK, notebooks.NOTEBOOK_SEARCH, *_PROMOTION, steps.MEMORY_PROMOTE): not post.is_private,
        # It holds the owner's mail and private pages too, and a write to it cannot be taken back.
        _OTHER_MEMORY: post.trust == "outsider",
        _NOT_FOR_OUTSIDERS: post.trust == "outsider",
        # The hosts that the owner has allowed are inside their network.
        (steps.FETCH,): post.trust == "outsider" and bool(config.allowed_hosts),
    }
    return {tool for group, is_withheld in groups.items() if is_withheld for tool in group}


def tools_for(post: Post, config: Config) -> tuple[str, ...]:
    has_wiki, has_other_memory = config.memory == "markdown", config.memory in ("nex", "gbrain")
    in_place_of_wiki = _OTHER_MEMORY if has_other_memory else _NOTEBOOK
    if post.is_dm:
        return (
            steps.BROADCAST,
            steps.TASK,
            *((steps.WIKI_SEARCH, steps.WIKI_WRITE) if has_wiki else in_place_of_wiki),
        )
    groups = {
        _TALK: True,
        _ROOM: not post.is_coding,
        _LEAD: post.is_lead and not post.is_coding,
        _PAGES: has_wiki,
        _FACTS + _PROMOTION: has_wiki and not post.is_coding,
        (*_OTHER_MEMORY, steps.MEMORY_PROMOTE): has_other_memory,
        _NOTEBOOK: True,
        # The search of each memory finds a notebook's entries too.
        (notebooks.NOTEBOOK_SEARCH,): not (has_wiki or has_other_memory),
        (steps.ACTION_SEARCH, steps.ACTION_EXECUTE): bool(config.acts_through),
        (steps.FETCH,): post.may("fetch"),
        (steps.WEB_SEARCH,): post.may("search") and bool(config.searxng_url),
        _WORKSPACE: post.is_coding,
        _LEARNING: has_wiki,
        _AUTHORING: has_wiki and not post.is_coding,
        (steps.SKILL_REVIEW,): has_wiki and post.is_lead and not post.is_coding,
    }
    withheld = _withheld(post, config)
    tools = [tool for group, is_given in groups.items() if is_given for tool in group if tool not in withheld]
    return tuple(tool for tool in tools if tool not in _DISPENSABLE[: max(0, len(tools) - MOST_TOOLS)])
