"""What every agent is told of the office: its standing rules, and the repositories that it works in."""

from wuphf_domain.errors import Conflict, Invalid, NotFound, TooLarge
from wuphf_domain.ids import derive_id
from wuphf_domain.masking import mask
from wuphf_domain.payloads import Payload, Value
from wuphf_domain.text import composed, one_line
from wuphf_domain.work.coding import Repo

HANDBOOK_SUBJECT = "office.handbook"
POLICY_BYTES = 3_000
MOST_REPOS = 50


class Policy(Value):
    id: str
    rule: str


class Handbook(Value):
    policies: tuple[Policy, ...] = ()
    repos: tuple[Repo, ...] = ()

    def repo(self, name: str) -> Repo:
        for repo in self.repos:
            if repo.name == name.lower():
                return repo
        known = (
            ", ".join(repo.name for repo in self.repos) or "none; the owner adds one with `wuphf repo add`"
        )
        raise NotFound(f"There is no repository '{one_line(name, 64)}'. Repositories: {known}.")


class HandbookChanged(Payload):
    TYPE = "wuphf.handbook.changed.v1"

    handbook: Handbook
    change: str

    @property
    def subject(self) -> str:
        return HANDBOOK_SUBJECT

    def describe(self) -> str:
        return self.change


def policy_saying(text: str) -> Policy:
    if not (rule := one_line(composed(text), POLICY_BYTES + 1)):
        raise Invalid("The policy is empty.")
    if mask(rule).notice:
        raise Invalid("The policy holds what looks like a secret, and would send it to every model.")
    return Policy(id=f"policy-{derive_id(rule.casefold())[:6]}", rule=rule)


def add_policy(handbook: Handbook, policy: Policy) -> HandbookChanged | None:
    if any(each.id == policy.id for each in handbook.policies):
        return None
    policies = (*handbook.policies, policy)
    if sum(len(each.rule.encode()) for each in policies) > POLICY_BYTES:
        raise TooLarge(
            f"Policies stand in every prompt, so together they may take {POLICY_BYTES:,} bytes. "
            "Shorten or remove one, or put the detail in the wiki."
        )
    return _changed(handbook, f"added {policy.id}: {policy.rule}", policies=policies)


def remove_policy(handbook: Handbook, policy_id: str) -> HandbookChanged:
    policies = tuple(each for each in handbook.policies if each.id != policy_id.lower())
    if policies == handbook.policies:
        raise NotFound(f"There is no policy '{one_line(policy_id, 64)}'. `/policies` lists them.")
    return _changed(handbook, f"removed {policy_id}", policies=policies)


def add_repo(handbook: Handbook, repo: Repo) -> HandbookChanged | None:
    """Adding it again changes its branch and commands."""
    repos = {each.name: each for each in handbook.repos}
    if (known := repos.get(repo.name)) and known.path != repo.path:
        raise Conflict(f"The name '{repo.name}' is that of {known.path}. Give this repository another.")
    if not known and len(repos) == MOST_REPOS:
        raise Invalid(f"An office has at most {MOST_REPOS} repositories.")
    repos[repo.name] = repo
    return None if known == repo else _changed(handbook, f"recorded {repo.path}", repos=tuple(repos.values()))


def remove_repo(handbook: Handbook, name: str) -> HandbookChanged:
    gone = handbook.repo(name)
    return _changed(handbook, f"forgot {gone.path}", repos=tuple(r for r in handbook.repos if r != gone))


def _changed(handbook: Handbook, change: str, **fields: object) -> HandbookChanged:
    return HandbookChanged(handbook=handbook.model_copy(update=fields), change=change)
