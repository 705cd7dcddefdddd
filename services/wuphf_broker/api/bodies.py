"""What all request bodies have in common."""

from pydantic import BaseModel, ConfigDict, model_validator

# Some clients say who is acting. The token does, so these are dropped.
_ACTOR_FIELDS = ("from", "slug", "created_by", "recorded_by", "actor_slug")


class Body(BaseModel):
    """An unknown field is refused: a misspelt `expected_sha` would otherwise overwrite with no check."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _without_actor(cls, sent: object) -> object:
        if not isinstance(sent, dict):
            return sent
        return {
            name: value
            for name, value in sent.items()
            if name in cls.model_fields or name not in _ACTOR_FIELDS
        }
