from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from wuphf_domain.errors import Conflict, Invalid, NotFound, Overloaded, Unauthenticated
from wuphf_domain.sharing import guests, invites
from wuphf_domain.sharing.guests import GuestBook, Invite
from wuphf_domain.sharing.invites import Knock
from wuphf_domain.sharing.keys import Keys
from wuphf_domain.sharing.tries import Tries

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
KEYS = Keys("the office's key")
EMPTY = GuestBook()


def invited(book=EMPTY, at=NOON, **fields):
    new = Invite(
        id=f"i{len(book.invites)}", expires_at=at + invites.VALID_FOR, **{"has_passcode": False} | fields
    )
    knock = Knock(f"request {new.id}", KEYS.token(new), "Ana", KEYS.passcode(new), False, at)
    return invites.make(book, new, at).book, knock


def joined(book, knock):
    book = invites.join(book, knock, KEYS).book
    return book, invites.admitted(book, knock, KEYS)


def test_an_invite_is_good_for_24_hours():
    book, knock = invited()
    joined(book, replace(knock, at=NOON + timedelta(hours=24, seconds=-1)))
    with pytest.raises(Conflict, match="expired"):
        joined(book, replace(knock, at=NOON + timedelta(hours=24)))


@pytest.mark.parametrize("token", ["", "i0", "i0-", "i0-é", f"i0-{'0' * 32}"])
def test_an_invites_id_is_not_its_token(token):
    book, knock = invited()
    with pytest.raises(NotFound):
        joined(book, replace(knock, token=token))


def test_a_token_or_a_cookie_of_another_office_is_refused():
    book, knock = invited()
    book, guest = joined(book, knock)
    other = Keys("another key")
    with pytest.raises(NotFound):
        other.invite_of(book, knock.token)
    with pytest.raises(Unauthenticated):
        other.guest_of(book, KEYS.cookie(guest), NOON)
    assert other.cookie_name != KEYS.cookie_name


def test_an_invite_for_a_private_network_does_not_open_a_tunnel():
    book, knock = invited()
    with pytest.raises(Invalid, match="six digits"):
        joined(book, replace(knock, passcode="", is_by_tunnel=True))


def test_a_passcode_may_be_typed_in_groups_and_in_any_digits():
    book, knock = invited(has_passcode=True)
    wide = knock.passcode.translate(str.maketrans("0123456789", "０１２３４５６７８９"))
    assert joined(book, replace(knock, passcode=f" {wide[:3]}-{wide[3:]}\n"))[1].slug == "ana"


@pytest.mark.parametrize(
    ("typed", "name", "slug"),
    [
        ("Иван", "Иван", "ivan"),
        (" Ana\nB\u202e ", "Ana B", "ana-b"),
        ("you", "you", "you-2"),
        ("a.*>", "a.*>", "a"),
    ],
)
def test_any_name_gives_an_actor_that_is_a_guest(typed, name, slug):
    book, knock = invited()
    guest = joined(book, replace(knock, name=typed))[1]
    assert (guest.name, guest.actor) == (name, f"human:{slug}")


def test_a_name_is_never_given_again():
    book, first = joined(*invited())
    book = guests.revoke(guests.set_role(book, "ana", "member").book, "ana").book
    assert joined(*invited(book))[1].actor == "human:ana-2"
    assert joined(*invited(book, guest=first.slug))[1].actor == "human:ana"


def test_revoking_withdraws_the_invite_that_would_bring_a_guest_back():
    book, knock = invited(joined(*invited())[0], guest="ana")
    with pytest.raises(Conflict, match="withdrawn"):
        joined(guests.revoke(book, "ana").book, knock)


def test_a_guests_visit_lasts_a_week_and_a_members_longer():
    book, guest = joined(*invited())
    later = NOON + timedelta(days=7)
    with pytest.raises(Unauthenticated, match="expired"):
        KEYS.guest_of(book, KEYS.cookie(guest), later)
    assert (
        KEYS.guest_of(guests.set_role(book, "ana", "member").book, KEYS.cookie(guest), later).role == "member"
    )


def test_open_invites_are_limited_and_old_ones_forgotten():
    book = EMPTY
    for _ in range(100):
        book, _ = invited(book)
    with pytest.raises(Overloaded):
        invited(book)
    assert len(invited(book, at=NOON + timedelta(days=9))[0].invites) == 1


def test_an_address_has_five_tries_and_then_one_in_twelve_seconds():
    tries = Tries()
    for number in range(5):
        tries.take(f"2001:db8::{number}", 100)
    with pytest.raises(Overloaded, match="Wait 1 second"):
        tries.take("2001:db8::99", 111)
    tries.take("2001:db8:1::1", 111)
    tries.take("2001:db8::99", 112)
    with pytest.raises(Overloaded, match="Wait 12 seconds"):
        tries.take("2001:db8::99", 112)
