"""Finding the office's writes that a person's commit has undone by accident.

`git commit` reads the index before it takes `index.lock`. One that starts while commits land can therefore
put an old index on top of the new head. That shows as a file which the commit took back to an earlier state
while the work tree still holds the office's version. A person who means it changes the file too.
"""

from wuphf_domain.wiki.addresses import actor_of
from wuphf_git.commits import Commit, File
from wuphf_git.repository import Difference, Repository
from wuphf_git.work_tree import WorkTree
from wuphf_wiki_writer.authors import Authors
from wuphf_wiki_writer.ledger import RESTORES, WRITE_ID


def restorations(
    repository: Repository, work_tree: WorkTree, authors: Authors, before: str, head: str
) -> list[Commit]:
    """The commits that bring back what was undone since `before`, each under its first author."""
    if not repository.contains(head, before):
        # A reset or a switch of branch is no accident.
        return []
    undone: dict[tuple[str, str], dict[str, File]] = {}
    for difference in repository.differences(before, head):
        path, old, _ = difference
        if (
            old
            and old.is_file
            and work_tree.holds(path, old.blob)
            and _is_taken_back(repository, before, difference)
        ):
            (last,) = repository.log("--max-count=1", before, touching=[path])
            if write_id := last.trailers.get(WRITE_ID) or last.trailers.get(RESTORES):
                files = undone.setdefault((write_id, actor_of(last.author_email)), {})
                files[path] = File(repository.content(old.blob), old.mode)
    return [
        Commit(
            authors.of(actor),
            f"Restore what a commit by hand left out: {', '.join(files)}",
            files,
            {RESTORES: write_id},
        )
        for (write_id, actor), files in undone.items()
    ]


def _is_taken_back(repository: Repository, before: str, difference: Difference) -> bool:
    if difference.new is None:
        return True
    return bool(
        repository.log(
            "--max-count=1", f"--find-object={difference.new.blob}", before, touching=[difference.path]
        )
    )
