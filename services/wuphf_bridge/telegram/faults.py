"""What Telegram's errors mean for the owner."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from telegram import error as telegram

from wuphf_bridge.transport import RetryAfter, Undeliverable
from wuphf_domain.errors import Conflict, Forbidden, Unauthenticated, Unavailable

SET_TOKEN = "Get it from @BotFather, and give it in Settings or with `wuphf config set telegram_bot_token`."
LET_BACK_IN = "Its messages are kept until the bot is added again or unblocked."
# Any other bad request is about the chat, and so would befall the next message too.
_ABOUT_THE_TEXT = ("can't parse entities", "too long", "too_long", "text is empty", "must be non-empty")
_AFTER_A_RIVAL_SECONDS = 5


@contextmanager
def telegram_faults() -> Iterator[None]:
    """Around a call alone. `ChatMigrated` is no fault, and passes."""
    try:
        yield
    except telegram.ChatMigrated:
        raise
    except telegram.InvalidToken:
        raise Unauthenticated(f"Telegram refuses the bot's token. {SET_TOKEN}") from None
    except telegram.RetryAfter as error:
        asked = error.retry_after
        seconds = asked.total_seconds() if isinstance(asked, timedelta) else asked
        raise RetryAfter(f"Telegram asks for a pause of {seconds:,.0f} s.", seconds) from None
    except telegram.Conflict as error:
        if "webhook" in error.message.lower():
            raise Conflict(
                "This bot has a webhook, which takes its messages. Delete that, or use another bot."
            ) from None
        rival = "Another program reads this bot's messages. Stop it, or give the office its own bot."
        raise RetryAfter(rival, _AFTER_A_RIVAL_SECONDS) from None
    except (telegram.Forbidden, telegram.BadRequest) as error:
        if any(words in error.message.lower() for words in _ABOUT_THE_TEXT):
            raise Undeliverable(f"Telegram refuses its text ({error.message}).") from None
        raise Forbidden(
            f"Telegram refuses ({error.message}). Messages are kept until the bot may write there."
        ) from None
    except telegram.NetworkError as error:
        # What follows would be a proxy's whole error page.
        cause = error.message.partition(". Parsing")[0].removeprefix("httpx.").rstrip(": .")
        raise Unavailable(f"Telegram is not answering ({cause}).") from None
    # The library takes the shape of an answer on trust.
    except (telegram.TelegramError, LookupError, TypeError, AttributeError):
        raise Unavailable("Telegram's answer was empty, or could not be read.") from None
