import sys
from importlib.metadata import packages_distributions

import grimp

from deploy import node
from tests.support.servers import IMAGES


def test_build_asks_for_every_library_that_fetching_node_imports():
    graph = grimp.build_graph("wuphf_cli", include_external_packages=True, cache_dir=None)
    imported = {
        module.partition(".")[0] for module in graph.find_upstream_modules("wuphf_cli.fetching.conda")
    }
    libraries = imported - sys.stdlib_module_names - {"wuphf_cli"}

    assert {packages_distributions()[name][0].replace("_", "-") for name in libraries} == node.NEEDED_TO_FETCH


def test_tests_and_compose_use_the_same_server_images():
    compose_file = (node.ROOT / "docker-compose.yml").read_text()

    for variable, image in IMAGES.items():
        assert f"${{{variable}:-{image}}}" in compose_file
