"""`wuphf ingest`"""


def ingest() -> None:
    pass
