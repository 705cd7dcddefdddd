"""An office on servers that are someone else's: by URL, over TLS, and on a cluster."""

import base64
import ssl

import pytest
import trustme

from tests.support.cluster import running_cluster
from tests.support.load import under_load
from tests.support.office import running_office
from tests.support.relay import relay_to
from tests.support.waiting import wait_for
from wuphf_domain.errors import Unavailable
from wuphf_retrieval.indexing import exists
from wuphf_retrieval.server import open_index


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture(scope="module")
def ca_file(authority, tmp_path_factory):
    authority.cert_pem.write_to_path(file := tmp_path_factory.mktemp("tls") / "ca.pem")
    return file


def test_the_leader_of_a_cluster_is_lost_under_load(outside_servers, authority, ca_file, tmp_path):
    with running_cluster(tmp_path, authority) as cluster:
        environment = {
            "WUPHF_NATS_URL": ",".join(cluster.urls),
            "WUPHF_NATS_REPLICAS": "3",
            "WUPHF_CA_FILE": str(ca_file),
            "WUPHF_EMBEDDING_MODEL": "none",
        }

        def whole():
            spread = cluster.streams()
            copies = [sum(copy.current for copy in each.replicas or ()) for each in spread.values() if each]
            return set(copies) == {2} and spread

        with running_office(
            tmp_path / "home", outside_servers, environment=environment, private_nats=True
        ) as office:
            for stream in ("OFFICE", "WORK"):
                leader = wait_for(whole, "three copies of every stream")[stream].leader
                with under_load(office) as load:
                    cluster.kill(leader)
                    load.wait_for_progress()
                cluster.start(leader)
            load.check_repository()

        assert not any(cluster.password in log.read_text() for log in (office.home / "logs").iterdir())


async def test_opensearch_is_reached_over_tls_with_a_password(outside_servers, authority, ca_file):
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with relay_to(outside_servers.opensearch_url, context) as relay:
        url = relay.url.replace("http://", "https://wuphf:p%40ss@")
        async with open_index(url, "nothing") as index:
            with pytest.raises(Unavailable, match="certificate"):
                await exists(index)
        async with open_index(url, "nothing", ca_file) as index:
            assert not await exists(index)

    assert base64.b64encode(b"wuphf:p@ss") in relay.first_bytes[-1]
