"""Taking a page back or away. Both are new commits, so both can be undone."""

from wuphf_domain.wiki.history import WikiFile
from wuphf_domain.wiki.paths import check_page_path
from wuphf_domain.wiki.writes import FileChange, WikiWrite


def revert_page(author: str, earlier: WikiFile, expected_version: str | None, message: str) -> WikiWrite:
    """With no version to replace, the page must not be there."""
    change = FileChange(
        path=check_page_path(earlier.path),
        content=earlier.content,
        mode="replace" if expected_version else "create",
        expected_version=expected_version,
    )
    subject = message.strip() or f"Revert {earlier.path} to version {earlier.version[:7]}"
    return WikiWrite(author=author, message=subject, changes=(change,))


def delete_page(author: str, path: str, expected_version: str, message: str) -> WikiWrite:
    change = FileChange(path=check_page_path(path), mode="delete", expected_version=expected_version)
    return WikiWrite(author=author, message=message.strip() or f"Delete {path}", changes=(change,))
