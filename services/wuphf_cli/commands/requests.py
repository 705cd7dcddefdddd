"""`wuphf request`"""

from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import read_secret
from wuphf_domain.errors import Invalid, NotFound
from wuphf_domain.text import one_line
from wuphf_domain.work.requests import answer_in
from wuphf_domain.work.subjects import numbered
from wuphf_domain.work.telling import request_line

request = typer.Typer(help="What agents wait for you to answer.", no_args_is_help=True)


@request.command("list")
def list_requests(home: HomeOption = None) -> None:
    """List those that are pending."""
    with Home.at(home).client() as client:
        print("\n".join(map(request_line, client.pending_requests())) or "Nothing waits for you.")


@request.command()
def answer(
    request_id: Annotated[str, typer.Argument(metavar="ID")],
    words: Annotated[list[str] | None, typer.Argument(metavar="[CHOICE] [TEXT]")] = None,
    home: HomeOption = None,
) -> None:
    """Answer one. A secret is asked for, or read from standard input."""
    with Home.at(home).client() as client:
        wanted = numbered("request", request_id)
        if not (found := next((each for each in client.pending_requests() if each.id == wanted), None)):
            raise NotFound(
                f"No request '{one_line(request_id, 64)}' is pending. `wuphf request list` shows them."
            )
        if found.secret_name and words:
            raise Invalid(
                "An argument stays in the shell's history. Leave the secret out, to be asked for it."
            )
        choice, text = answer_in(found, " ".join(words or ()))
        client.answer(found.id, choice, read_secret(found.secret_name) if found.secret_name else text)
    print(f"Answered {found.id}.")


@request.command()
def cancel(request_id: Annotated[str, typer.Argument(metavar="ID")], home: HomeOption = None) -> None:
    """Leave one unanswered for good."""
    with Home.at(home).client() as client:
        print(f"Canceled {client.cancel_request(request_id).id}.")
