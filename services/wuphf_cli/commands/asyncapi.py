"""`wuphf asyncapi`"""

import json


def asyncapi() -> None:
    """Print the bus's subjects and messages as an AsyncAPI document."""
    from wuphf_bus.asyncapi import document

    print(json.dumps(document(), indent=2))
