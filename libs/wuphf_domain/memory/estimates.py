"""What reading sources into facts will take, roughly."""

from dataclasses import dataclass

from wuphf_domain.memory.extraction import CHUNK_CHARACTERS, INSTRUCTIONS

_BYTES_A_TOKEN = 4
# A dozen facts.
_TOKENS_AN_ANSWER = 800
_LARGE_TOKENS = 250_000


@dataclass(frozen=True)
class Estimate:
    sources: int = 0
    questions: int = 0
    tokens: int = 0

    def plus(self, text: str) -> "Estimate":
        questions = -(-len(text) // CHUNK_CHARACTERS)
        read = (len(text.encode()) + questions * len(INSTRUCTIONS)) // _BYTES_A_TOKEN
        tokens = read + questions * _TOKENS_AN_ANSWER
        return Estimate(self.sources + 1, self.questions + questions, self.tokens + tokens)

    @property
    def is_large(self) -> bool:
        return self.tokens >= _LARGE_TOKENS

    def told(self, tokens_a_day: int, usd_a_day: float) -> str:
        return (
            f"Reading facts from {self.sources:,} sources takes about {self.questions:,} model calls and "
            f"{round(self.tokens, -4):,} tokens, less any that the wiki has. Background jobs stop for "
            f"the day at ${usd_a_day:,.2f} or {tokens_a_day:,} tokens. Search does not wait."
        )
