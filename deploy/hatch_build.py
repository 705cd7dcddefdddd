"""Builds the web page whenever the package is built, so that a wheel needs no Node."""

import subprocess
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# Hatch loads this file by its path, which does not make its neighbours importable.
sys.path.insert(0, str(Path(__file__).parent))

import node

WEB = node.ROOT / "services" / "wuphf_broker" / "web"


class WebPageHook(BuildHookInterface):
    def dependencies(self) -> list[str]:
        if node.has_usable_node():
            return []
        declared = self.metadata.core.dependencies_complex.values()
        return [str(needed) for needed in declared if needed.name in node.NEEDED_TO_FETCH]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        environment = node.environment_with_node()
        # Vite is a development dependency, which npm leaves out under NODE_ENV=production.
        subprocess.run(
            ["npm", "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=WEB, env=environment, check=True
        )
        subprocess.run(["npm", "run", "build"], cwd=WEB, env=environment, check=True)
