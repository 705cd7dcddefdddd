import pytest

from tests.support.sites import html, local_site, plain
from wuphf_client import Invalid, OfficeClient, OfficeError
from wuphf_client.calls import once


@pytest.mark.parametrize(
    ("address", "token", "cause"),
    [
        ("localhost:7891", "secret", "address"),
        ("http://localhost:port", "secret", "address"),
        ("http://localhost:7891/#token=secret", "secret", "address"),
        ("http://localhost:7891", "", "token is empty"),
        ("http://localhost:7891", "secret…", "holds a character"),
    ],
)
def test_a_bad_address_or_token_is_named_and_not_shown(address, token, cause):
    with pytest.raises(Invalid, match=cause) as raised:
        OfficeClient(address, token)

    assert "secret" not in raised.value.message


def test_a_token_may_be_read_from_its_file_and_an_address_may_end_in_api():
    with local_site() as site, OfficeClient(f"{site.url}/api/", "token\n") as client:
        site.pages["/api/channels"] = plain('{"channels": []}')

        assert client.channels() == []


@pytest.mark.parametrize("reply", [html("A shop"), plain("[]"), plain("{}"), plain('{"channels": [1]}')])
def test_another_programs_reply_is_an_office_error(reply):
    with local_site() as site, OfficeClient(site.url, "token") as client:
        site.pages["/api/channels"] = reply
        with pytest.raises(OfficeError, match="not an office"):
            client.channels()


def test_what_is_no_text_is_an_office_error():
    with (
        local_site() as site,
        OfficeClient(site.url, "token") as client,
        pytest.raises(Invalid, match="udc80"),
    ):
        client.post_message("general", "\udc80")


def test_any_text_serves_as_a_key():
    keys = [once(key)["Idempotency-Key"] for key in ("launch 1", "café", "café", "a\nb")]

    assert (keys[0], keys[1], "".join(keys[1:]).isalnum(), keys[1].isascii()) == (
        "launch 1",
        keys[2],
        True,
        True,
    )
