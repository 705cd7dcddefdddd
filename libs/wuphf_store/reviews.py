"""Reviews, each as its events have left it."""

from collections.abc import Sequence

from wuphf_domain.office.reviews import Review, State
from wuphf_store.database import Connection


async def save_review(connection: Connection, review: Review, sequence: int) -> None:
    await connection.execute(
        "INSERT INTO reviews VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (id) DO UPDATE "
        "SET state = excluded.state, sequence = excluded.sequence, review = excluded.review "
        "WHERE reviews.sequence < excluded.sequence",
        [review.id, review.source_path, review.state, sequence, sequence, review.model_dump_json()],
    )


async def find_review(connection: Connection, review_id: str) -> Review | None:
    row = await (await connection.execute("SELECT review FROM reviews WHERE id = %s", [review_id])).fetchone()
    return Review.model_validate(row["review"]) if row else None


async def read_reviews(
    connection: Connection, *, states: Sequence[State] | None = None, of: Sequence[str] | None = None
) -> list[Review]:
    """Oldest first; `of` are paths of entries."""
    rows = await connection.execute(
        "SELECT review FROM reviews WHERE (%(states)s::text[] IS NULL OR state = ANY(%(states)s)) "
        "AND (%(of)s::text[] IS NULL OR source_path = ANY(%(of)s)) ORDER BY opened",
        {"states": None if states is None else list(states), "of": None if of is None else list(of)},
    )
    return [Review.model_validate(row["review"]) for row in await rows.fetchall()]
