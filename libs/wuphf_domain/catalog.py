"""Every payload, by the type under which it travels."""

from wuphf_domain import backups, operations
from wuphf_domain.actions import automations, hearing, proposals
from wuphf_domain.answers import context
from wuphf_domain.bridges import links, orders
from wuphf_domain.forgetting import purges, retracting
from wuphf_domain.learning import (
    adding,
    decisions,
    guidance,
    insights,
    learnings,
    lessons,
    noting,
    rounds,
    runs,
    scanning,
    skills,
)
from wuphf_domain.memory import (
    briefs,
    dossiers,
    extracted,
    lint,
    merging,
    models,
    recording,
    retiring,
    synthesis,
)
from wuphf_domain.moving import mark
from wuphf_domain.office import config, controls, desk, handbook, messages, reviews, roster, steps, turn_log
from wuphf_domain.onboarding import providers, scans, welcome
from wuphf_domain.other_memories import notes
from wuphf_domain.payloads import Payload
from wuphf_domain.sharing import guests
from wuphf_domain.wiki import history, mirrors, readership, writes
from wuphf_domain.work import coding, errands, requests, routines, tasks

_MODULES = (
    *(config, controls, desk, handbook, messages, operations, reviews, roster, steps, turn_log),
    *(coding, errands, requests, routines, tasks),
    *(automations, hearing, proposals),
    *(links, orders),
    *(guests, mark, providers, scans, welcome),
    *(backups, mirrors, purges, retracting),
    *(context, history, notes, readership, writes),
    *(briefs, dossiers, extracted, lint, merging, models, recording, retiring, synthesis),
    *(adding, decisions, guidance, insights, learnings, lessons, noting, rounds, runs, scanning, skills),
)

PAYLOAD_TYPES = {
    kind.TYPE: kind
    for module in _MODULES
    for kind in vars(module).values()
    if isinstance(kind, type) and issubclass(kind, Payload) and "TYPE" in vars(kind)
}
