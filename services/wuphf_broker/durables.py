"""The broker's consumers of chat, of work and of commits."""

from wuphf_bus.consumers import Durable
from wuphf_domain.office.messages import MessagePosted, chat_subject
from wuphf_domain.onboarding.scans import SCAN_SUBJECT, ScanChanged
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.history import WikiCommitted
from wuphf_domain.work.subjects import WORK_SUBJECTS

# In strict order, because a desk knows a message that comes again by its sequence alone.
WAKES = Durable("waker", chat_subject("*"), MessagePosted, strict_order=True)
SLOW_COMMANDS = Durable("commands", chat_subject("*"), MessagePosted, batch=64, concurrency=4)
# In strict order, so that a task's notices stand in the order in which things happened.
WORK_EVENTS = Durable("work", WORK_SUBJECTS, Payload, strict_order=True)
FINISHED_TASKS = Durable("finished-tasks", WORK_SUBJECTS, Payload)
# An app that is slow to answer does not hold up the others.
ACTIONS = Durable("actions", WORK_SUBJECTS, Payload, concurrency=4)
# A scan that waits for a slow model does not hold up the one that takes its place.
SCANS = Durable("scans", SCAN_SUBJECT, ScanChanged, concurrency=4)
SKILL_NOTICES = Durable("skill-notices", "wiki.committed.>", WikiCommitted, batch=256)
