"""A private OpenSearch node. This build has no security plugin, hence no password."""

import json
import shutil
from pathlib import Path

from wuphf_cli.fetching.conda import CondaProgram
from wuphf_cli.ports import LOOPBACK, free_port
from wuphf_cli.servers.server import Server, ServerKind, bare_environment
from wuphf_cli.servers.unprivileged import server_account
from wuphf_cli.supervision.child import Program
from wuphf_config.files import make_private_folder, write_private

_PACKAGES = CondaProgram("OpenSearch", "opensearch-3.5", ("opensearch 3.5.*",))
_DISTRIBUTION = Path("libexec", "opensearch")

# A node for one office: less than half the memory of the defaults, and a quicker start.
_SMALL_JVM = ("-Xms128m", "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData")

# What bin/opensearch passes in this version. That script starts five more JVMs to work it out, and breaks
# on a path with a space, so Java is run directly.
_LAUNCHER_OPTIONS = (
    "-javaagent:agent/opensearch-agent.jar",
    "--add-modules=jdk.incubator.vector",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Djava.awt.headless=true",
    "-Djava.locale.providers=SPI,CLDR",
    "-Djna.nosys=true",
    "-Dio.netty.noUnsafe=true",
    "-Dio.netty.noKeySetOptimization=true",
    "-Dio.netty.recycler.maxCapacityPerThread=0",
    "-Dio.netty.allocator.numDirectArenas=0",
    "-Dlog4j.shutdownHookEnabled=false",
    "-Dlog4j2.disable.jmx=true",
    "-Dorg.apache.lucene.store.MMapDirectory.sharedArenaMaxPermits=1",
    "-Dopensearch.distribution.type=tar",
    "-Dopensearch.bundled_jdk=false",
)

# Only to the console, which the supervisor keeps in a log of bounded size.
_LOGGING = """\
status = error
appender.console.type = Console
appender.console.name = console
appender.console.layout.type = PatternLayout
appender.console.layout.pattern = %d{ISO8601} %-5p %c{1} %m%n
rootLogger.level = info
rootLogger.appenderRef.console.ref = console
"""


def fetch() -> Path:
    prefix = _PACKAGES.fetch()
    # The node insists on this folder, and a conda package cannot hold an empty one.
    (prefix / _DISTRIBUTION / "plugins").mkdir(exist_ok=True)
    return prefix


def configure(prefix: Path, folder: Path) -> Server:
    port, account, distribution = free_port(), server_account(), prefix / _DISTRIBUTION
    config, scratch = folder / "config", folder / "tmp"
    settings = {
        "cluster.name": "wuphf",
        "node.name": "wuphf",
        "discovery.type": "single-node",
        "network.host": LOOPBACK,
        "http.port": port,
        "transport.port": free_port(),
        "path.data": str(folder / "data"),
        "path.logs": str(scratch),
        # A laptop's disk is often 90% full, at which a node would refuse to index.
        "cluster.routing.allocation.disk.threshold_enabled": False,
    }

    def prepare() -> None:
        # A node that is killed while it writes its keystore leaves a draft that stops every later start.
        # The keystore holds nothing of ours, so the node may make it anew.
        for keystore in config.glob("opensearch.keystore*"):
            keystore.unlink()

    write_private(config / "opensearch.yml", json.dumps(settings, indent=2, ensure_ascii=False))
    write_private(config / "log4j2.properties", _LOGGING)
    shutil.rmtree(scratch, ignore_errors=True)
    make_private_folder(scratch)
    account.hand_over(folder)
    program = Program(
        "opensearch",
        [
            *account.launcher,
            prefix / "lib" / "jvm" / "bin" / "java",
            *_SMALL_JVM,
            *_LAUNCHER_OPTIONS,
            f"-Djava.io.tmpdir={scratch}",
            f"-Dopensearch.path.home={distribution}",
            f"-Dopensearch.path.conf={config}",
            *("-cp", distribution / "lib" / "*"),
            "org.opensearch.bootstrap.OpenSearch",
        ],
        bare_environment(),
        cwd=distribution,
        prepare=prepare,
        gives_way=True,
    )
    return Server(program, f"http://{LOOPBACK}:{port}", port)


OPENSEARCH = ServerKind("opensearch", fetch, configure)
