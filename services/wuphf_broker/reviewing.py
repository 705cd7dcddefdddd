"""Asking for a review, deciding it, and what follows, for people and agents alike."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from wuphf_broker.lookups import current_rows, earlier_receipt, find_file
from wuphf_broker.parts import Parts
from wuphf_broker.review_log import REVIEW_EVENTS, change_review, load_review
from wuphf_bus.consumers import consume, singly
from wuphf_bus.envelope import Origin, Recorded
from wuphf_bus.faults import Raced
from wuphf_domain.errors import Conflict, OfficeError, Unavailable
from wuphf_domain.ids import derive_id
from wuphf_domain.office import reviews
from wuphf_domain.office.review_notices import notice
from wuphf_domain.office.reviews import Command, Review, ReviewAdvanced, ReviewOpened, State, Step, Submission
from wuphf_domain.office.roster import SYSTEM
from wuphf_domain.payloads import Payload
from wuphf_domain.wiki.notebooks import own_entry_path
from wuphf_domain.wiki.promotion import check_promotable, promotion_id, promotion_write
from wuphf_store.reviews import read_reviews


async def request_review(
    parts: Parts, origin: Origin, request_id: str, source: str, target: str, why: str, reviewer: str | None
) -> Review:
    entry = await parts.wiki.read(own_entry_path(origin.actor, source))
    submission = Submission(
        source_slug=origin.actor,
        source_path=entry.path,
        version=check_promotable(entry),
        target_path=target,
        rationale=why,
        request_id=request_id,
    )
    roster = await parts.aggregates.roster()
    while True:
        async with current_rows(parts) as connection:
            earlier = await read_reviews(connection, of=[entry.path])
        if review := reviews.repeated(submission, earlier):
            return review
        opened = reviews.open_review(submission, reviewer, roster, earlier, datetime.now(UTC))
        await _check_vacant(parts, target)
        with suppress(Raced):
            await parts.bus.append(opened, origin, expect=0)
            return opened.review


async def act_on_review(
    parts: Parts,
    origin: Origin,
    request_id: str,
    review_id: str,
    action: Command,
    note: str = "",
    *,
    version_read: str | None = None,
    new_target: str | None = None,
) -> Review:
    """An approval returns once its page has landed, and raises `Conflict` if it cannot."""
    version = version_read
    resubmitted = await load_review(parts.bus, review_id) if action == "resubmit" else None
    if resubmitted:
        version = check_promotable(await parts.wiki.read(resubmitted.source_path))
    step = Step(
        action=action,
        actor=origin.actor,
        at=datetime.now(UTC),
        note=note,
        request_id=request_id,
        version=version,
        target_path=new_target,
    )
    # A repeat decides nothing, and may find the page that its own review has made since.
    if resubmitted and reviews.decide(resubmitted, step):
        await _check_vacant(parts, new_target or resubmitted.target_path)
    review = await change_review(parts.bus, review_id, partial(reviews.decide, step=step), origin)
    review = await _carry_out_approval(parts, review, origin)
    reviews.check_outcome(review, request_id)
    return review


async def list_reviews(parts: Parts, states: Sequence[State] | None = None) -> list[Review]:
    async with current_rows(parts) as connection:
        return await read_reviews(connection, states=states)


async def follow_reviews(parts: Parts) -> None:
    """Tell those concerned, and finish an approval that the broker which took it could not."""

    async def on_event(event: Recorded[Payload]) -> None:
        origin = event.envelope.effect_by(SYSTEM)
        match event.payload:
            case ReviewOpened(review=review, is_carried_over=False):
                pass
            case ReviewAdvanced(review_id=review_id, step=Step(action="approve")):
                await _carry_out_approval(parts, await load_review(parts.bus, review_id), origin)
                return
            case ReviewAdvanced(review_id=review_id):
                review = await load_review(parts.bus, review_id, through=event.sequence)
            case _:
                return
        if message := notice(review, await parts.aggregates.roster(), origin.trust):
            await parts.bus.append(message, origin, once=derive_id("notice", event.envelope.id))

    await consume(parts.bus, REVIEW_EVENTS, singly(on_event))


async def _check_vacant(parts: Parts, target: str) -> None:
    """Only to spare the reviewer: the page may still come before the approval, which checks again."""
    if await find_file(parts, target):
        raise Conflict(f"'{target}' already exists. Name another target, or edit that page.")


async def _carry_out_approval(parts: Parts, review: Review, origin: Origin) -> Review:
    """Safe to run twice, even at once: the write has one id, and the outcome is recorded once."""
    if (approval := review.approval_owed) is None:
        return review
    try:
        commit = await _copy(parts, review, approval, origin)
        outcome = partial(reviews.record_promotion, commit=commit, now=datetime.now(UTC))
    except Unavailable:
        raise
    except OfficeError as error:
        outcome = partial(
            reviews.record_failure, approval=approval, reason=error.message, now=datetime.now(UTC)
        )
    return await change_review(parts.bus, review.id, outcome, origin)


async def _copy(parts: Parts, review: Review, approval: Step, origin: Origin) -> str:
    write_id, source = promotion_id(review, approval), review.source_path
    entry = await find_file(parts, source)
    if entry is None or entry.version != review.version:
        if receipt := await earlier_receipt(parts, origin, write_id, source):
            return receipt.commit
        raise Conflict(f"'{source}' has changed since it was submitted, so it must be resubmitted.")
    notebook = await parts.wiki.files(posixpath.dirname(source))
    try:
        write = promotion_write(review, approval, entry.content, notebook.versions)
        write = write.model_copy(update={"is_from_outside": await parts.wiki.is_from_outside(source)})
        return (await parts.wiki.write(origin, write_id, write)).commit
    except Conflict:
        # The writer's own words are for someone who edits a page.
        if await find_file(parts, review.target_path):
            raise Conflict(f"'{review.target_path}' already exists. Resubmit with another target.") from None
        raise
