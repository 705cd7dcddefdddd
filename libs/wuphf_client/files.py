"""What the wiki holds, file by file."""

from wuphf_client.client import OfficeClient
from wuphf_domain.wiki.history import FileVersions


def file_versions(client: OfficeClient, folder: str) -> dict[str, str]:
    """The version of every file in a folder, by its path from there."""
    return FileVersions.model_validate(client._get("/wiki/files", {"folder": folder}).json()).versions
