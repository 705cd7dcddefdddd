import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.secrets import AWS_KEY, GITHUB_TOKEN, noise, private_key
from wuphf_domain.masking import Masked, mask

JWT = ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(30), noise(43)])
SECRETS = [
    ("AWS key", "", AWS_KEY, ""),
    ("GitHub token", "GITHUB_TOKEN=", GITHUB_TOKEN, ""),
    ("GitHub token", "令牌是", "github" + "_pat_" + noise(82), "。"),
    ("Slack token", "`", "xo" + "xb-1234567890-1234567890-" + noise(24), "`"),
    ("Slack webhook", "https://hooks.slack" + ".com/services/", f"T0AAAAAAA/B0AAAAAAA/{noise(24)}", ""),
    ("Anthropic key", '"', "sk-" + "ant-api03-" + noise(90), '"'),
    ("OpenAI key", "", "sk-" + "proj-" + noise(120), "."),
    ("OpenAI key", "(", "sk-" + noise(48), ")"),
    ("Google key", "?key=", "AI" + "za" + noise(35), "&q=1"),
    ("Stripe key", "", "sk_" + "live_" + noise(24), ""),
    ("Telegram token", "/bot123456789:", "AA" + noise(33), "/getMe"),
    ("JWT", "Authorization: Bearer ", JWT, ""),
    ("bearer token", "Authorization: Bearer ", noise(40), "."),
    ("password", "postgres://app:", "p@" + noise(6), "@db.example.com/app"),
    ("password", "DB_PASSWORD" + "='", noise(10), "'"),
    ("API key", "aws_secret_access_key = ", noise(40), ""),
    ("password", "**Password:** ", noise(10), ""),
    ("password", "**Password**: `", noise(10), "`"),
    ("password", "__Password:__ **", noise(10), "**"),
    ("password", "`password`: ", f"{noise(5)}**{noise(5)}*", ""),
    ("password", "**Authorization:** Basic ", noise(16), ""),
    ("API key", "*API key:* ", noise(24), ""),
    ("API key", "api\\_key: ", noise(24), ""),
]


@pytest.mark.parametrize(("kind", "before", "secret", "after"), SECRETS, ids=[each[0] for each in SECRETS])
def test_a_secret_goes_and_its_surroundings_stay(kind, before, secret, after):
    assert mask(f"Notes\nUse {before}{secret}{after} today\n") == Masked(
        f"Notes\nUse {before}[masked {kind}]{after} today\n", f"Masked 1 secret: {kind} on line 2."
    )


@pytest.mark.parametrize(
    ("kind", "table"),
    [
        ("API key", "| api_key | {} |"),
        ("password", "|Password|{}|"),
        ("password", "| Name | Value |\n|---|---|\n| **Wi-Fi password:**            | `{}`     |"),
        (
            "password",
            "> | Host | Password |\r\n> | --- | --- |\r\n> | a | none |\r\n> | b \\| c | **{}** |\r\n",
        ),
    ],
)
def test_a_cell_is_known_by_the_label_beside_or_above_it(kind, table):
    assert mask(table.format(noise(24))).text == table.format(f"[masked {kind}]")


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\n> ", "\\n", " "])
def test_a_private_key_goes_and_the_lines_after_it_keep_their_numbers(newline):
    text = f"Key:\n{private_key(newline)}\nAna leads sales.\n"

    masked = mask(text)

    assert noise(8) not in masked.text
    assert "Qk==" not in masked.text
    assert (masked.text.count("\n"), masked.text.count("\r")) == (text.count("\n"), text.count("\r"))
    assert masked.text.endswith("\nAna leads sales.\n")
    assert masked.notice == "Masked 1 secret: private key on line 2."


def test_a_key_that_was_cut_short_takes_no_prose_with_it():
    first_lines = private_key().split("\n")[:3]

    masked = mask("\n".join([*first_lines, "Ana leads sales."]))

    assert masked.text.split("\n")[1:] == ["[masked private key]", "[masked private key]", "Ana leads sales."]


@pytest.mark.parametrize(
    "text",
    [
        "Fixed in 9fceb02d0ae598e95dc970b74767f19372d61af8, see 123e4567-e89b-12d3-a456-426614174000.",
        "The task-management-and-risk-assessment-2025-plan is on sk-learn.",
        "Password: required. The secret: good coffee. She is the bearer of bad news.",
        "Reset your password: https://example.com/reset/2025",
        "http://localhost:7891/@ana, ssh://git@example.com:22/x and http://host:80,ana@example.com",
        "postgres://app:${PASSWORD}@db/app and api_key = os.environ['API_KEY']",
        f"A key runs from {private_key().splitlines()[0]} to {private_key().splitlines()[-1]}.",
        private_key(kind="PUBLIC KEY"),
        "**Password:** required since 2025. **Password**: `${DB_PASSWORD_2}`. Password: ********",
        "| Password | Changed-in-2025 |\r\n|:--|--:|\r\n| required | Q3-2025-audit |",
        "| password | varchar(255) |\n| Password | Rotated-in-2025 by Ana |",
        "| Password |\n|---|\n\n| Q3-2025-audit |",
        "cat /etc/passwd | sha256sum | head",
    ],
)
def test_what_is_no_secret_is_untouched(text):
    assert mask(text) == Masked(text, None)


def test_the_notice_counts_all_and_names_the_first_lines():
    notice = mask(f"{AWS_KEY}\n" + f"{GITHUB_TOKEN}\n" * 12).notice

    assert notice == (
        "Masked 13 secrets: AWS key on line 1; "
        "GitHub token on lines 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 2 more."
    )


PIECES = [*(piece for each in SECRETS for piece in each[1:]), *private_key().split("\n"), *" \n-_:@|*"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_masking_keeps_the_lines_and_a_second_time_changes_nothing(text):
    once = mask(text).text

    assert once.count("\n") == text.count("\n")
    assert mask(once) == Masked(once, None)


@pytest.mark.parametrize(
    "piece",
    [
        "ey" + "J-",
        "://a:",
        "sk-ant-",
        "password=",
        private_key()[:32],
        "a",
        " ",
        "|password",
        "|-\n",
        "**secret:** ",
    ],
)
def test_near_misses_take_linear_time(piece):
    started = time.process_time()

    mask(piece * (500_000 // len(piece)))

    assert time.process_time() - started < 5
