import pytest

from wuphf_domain.errors import Invalid
from wuphf_domain.wiki.mirrors import Mirror


@pytest.mark.parametrize(
    ("url", "shown", "login"),
    [
        ("https://me:SECRET@host/wiki.git", "https://host/wiki.git", ("me", "SECRET")),
        ("https://me:a@SECRET%2F@host:8443/w", "https://host:8443/w", ("me", "a@SECRET/")),
        ("https://SECRET@host/wiki.git", "https://host/wiki.git", ("SECRET", "")),
        ("https://host/wiki.git?token=SECRET", "https://host/wiki.git", None),
        ("https://host:8443/@team/wiki.git", "https://host:8443/@team/wiki.git", None),
        ("ssh://git:SECRET@host/wiki.git", "ssh://git@host/wiki.git", None),
        ("git@host:team/wiki.git", "git@host:team/wiki.git", None),
        ("/mnt/my disk/wiki?.git", "/mnt/my disk/wiki?.git", None),
    ],
)
def test_a_mirror_is_shown_without_its_credentials(url, shown, login):
    mirror = Mirror.at(url)

    assert (mirror.shown, mirror.login) == (shown, login)
    assert "SECRET" not in f"{mirror!r} {mirror.telling(f'{mirror.address} refused {login and login[1]}')}"


@pytest.mark.parametrize("url", ["", "--upload-pack=x", "https://host/a\nb", "https://me:SE/CRET@host/w"])
def test_what_is_no_url_is_refused_without_being_repeated(url):
    with pytest.raises(Invalid) as refusal:
        Mirror.at(url)

    assert "CRET" not in refusal.value.message
