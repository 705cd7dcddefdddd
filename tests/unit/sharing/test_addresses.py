from ipaddress import IPv4Address

import pytest

from wuphf_domain.errors import Invalid
from wuphf_domain.sharing.addresses import Interface, check_again, choose

LOOPBACK = Interface("lo", IPv4Address("127.0.0.1"))
DOCKER = Interface("docker0", IPv4Address("172.17.0.1"))
LAN = Interface("wlan0", IPv4Address("192.168.1.5"))
CARRIER = Interface("wwan0", IPv4Address("100.70.0.9"))
PUBLIC = Interface("eth0", IPv4Address("93.184.216.34"))
TAILSCALE = Interface("tailscale0", IPv4Address("100.101.0.2"))
WIREGUARD = Interface("home", IPv4Address("10.8.0.2"), is_wireguard=True)
UNENCRYPTED = [LOOPBACK, DOCKER, CARRIER, PUBLIC, LAN]


@pytest.mark.parametrize("private", [TAILSCALE, WIREGUARD])
@pytest.mark.parametrize("unsafe_lan", [False, True])
def test_an_encrypted_network_comes_first(private, unsafe_lan):
    assert choose([*UNENCRYPTED, private], "", unsafe_lan=unsafe_lan) == str(private.address)


@pytest.mark.parametrize("bind", ["", "wlan0", "192.168.1.5"])
def test_a_lan_takes_the_flag(bind):
    with pytest.raises(Invalid, match=r"--unsafe-lan shares on 192\.168\.1\.5"):
        choose(UNENCRYPTED, bind, unsafe_lan=False)
    assert choose(UNENCRYPTED, bind, unsafe_lan=True) == "192.168.1.5"


@pytest.mark.parametrize("bind", ["0.0.0.0", "eth0", "100.70.0.9", "192.168.1.6", "example.com", "::"])
def test_no_flag_shares_on_a_public_or_a_foreign_address(bind):
    with pytest.raises(Invalid):
        choose(UNENCRYPTED, bind, unsafe_lan=True)


def test_a_second_invite_to_a_lan_takes_the_flag_too():
    interfaces = [*UNENCRYPTED, TAILSCALE, WIREGUARD]
    with pytest.raises(Invalid, match="--unsafe-lan again"):
        check_again(interfaces, "192.168.1.5", unsafe_lan=False)
    check_again(interfaces, "192.168.1.5", unsafe_lan=True)
    for private in (TAILSCALE, WIREGUARD, LOOPBACK):
        check_again(interfaces, str(private.address), unsafe_lan=False)


def test_any_address_of_loopback_can_be_named():
    assert choose(UNENCRYPTED, "127.0.0.2", unsafe_lan=False) == "127.0.0.2"
