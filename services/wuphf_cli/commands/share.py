"""`wuphf share`"""

import sys
from datetime import datetime
from typing import Annotated

import typer

from wuphf_cli.home import Home, HomeOption
from wuphf_cli.options import AsJson, checked
from wuphf_domain.errors import Invalid
from wuphf_domain.sharing.guests import slug_in
from wuphf_domain.sharing.views import TUNNEL_WARNING, InviteWish
from wuphf_domain.text import one_line

share = typer.Typer()

_Guest = Annotated[str, typer.Argument(help="As `wuphf share list` names them.")]


@share.callback(invoke_without_command=True)
def invite(
    context: typer.Context,
    bind: Annotated[
        str, typer.Option(help="An address or interface of this machine.", show_default=False)
    ] = "",
    port: Annotated[int | None, typer.Option(show_default="the web page's")] = None,
    unsafe_lan: Annotated[
        bool, typer.Option("--unsafe-lan", help="Allow a LAN, with no encryption.")
    ] = False,
    tunnel: Annotated[
        bool, typer.Option("--tunnel", help="Through a public Cloudflare quick tunnel.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Open the tunnel without asking.")] = False,
    url: Annotated[
        str, typer.Option(help="Where your own proxy serves the office.", show_default=False)
    ] = "",
    again: Annotated[str | None, typer.Option(metavar="GUEST", help="Invite back, under their name.")] = None,
    home: HomeOption = None,
    as_json: AsJson = False,
) -> None:
    """Invite someone in, over Tailscale or WireGuard. The link works once, for 24 hours."""
    if context.invoked_subcommand:
        if home:
            raise Invalid(
                f"Put --home after the command: `wuphf share {context.invoked_subcommand} --home DIR`."
            )
        return
    if sum(map(bool, (tunnel, url, bind or port or unsafe_lan))) > 1:
        raise Invalid(
            "Choose one way in: --tunnel, --url, or a network with --bind, --port and --unsafe-lan."
        )
    via = "tunnel" if tunnel else "proxy" if url else "network"
    wish = checked(
        InviteWish,
        via=via,
        bind=bind,
        port=port,
        unsafe_lan=unsafe_lan,
        confirmed=tunnel,
        url=url,
        guest=again,
    )
    with Home.at(home).client() as client:
        if tunnel and not yes and "tunnel" not in client.sharing().addresses:
            _confirm_tunnel()
        made = client.invite(wish)
    if as_json:
        print(made.model_dump_json())
        return
    print(made.url)
    if made.passcode:
        print(f"Passcode: {made.passcode}. Send it another way than the link.")
    print(f"It works once, until {_local(made.expires_at)}. `wuphf share stop` ends sharing.")


@share.command("list")
def list_guests(home: HomeOption = None, as_json: AsJson = False) -> None:
    """Show where the office is shared, its guests, and the invites."""
    with Home.at(home).client() as client:
        sharing = client.sharing()
    if as_json:
        print(sharing.model_dump_json())
        return
    print(
        f"Shared at {' and '.join(sharing.addresses.values())}"
        if sharing.addresses
        else "Not listening for guests."
    )
    for guest in sharing.guests:
        state = f"until {_local(guest.until)}" if guest.state == "active" else guest.state
        print(f"{guest.role:<7} {guest.slug:<20} {one_line(guest.name)}, {state}")
    for each in sharing.invites:
        state = f"open until {_local(each.expires_at)}" if each.state == "open" else each.state
        print(f"invite  {each.id:<20} {state}")


@share.command()
def revoke(
    name: Annotated[str, typer.Argument(help="A guest, or an invite's id.")], home: HomeOption = None
) -> None:
    """Cut a guest off at once, or withdraw an invite."""
    with Home.at(home).client() as client:
        sharing = client.sharing()
        # A guest chooses their own name, and could take an invite's.
        if name not in {each.slug for each in sharing.guests} and name in {
            each.id for each in sharing.invites
        }:
            client.withdraw_invite(name)
            print("The invite is withdrawn.")
        else:
            client.revoke_guest(name)
            print(f"{name} is cut off.")


@share.command()
def promote(guest: _Guest, home: HomeOption = None) -> None:
    """Make a guest a member, who reviews and approves."""
    with Home.at(home).client() as client:
        client.set_role(guest, "member")
    print(f"{guest} is a member, and can approve requests, actions, tasks, pages and skills.")
    print("A member can also have agents run commands in your repositories.")


@share.command()
def demote(guest: _Guest, home: HomeOption = None) -> None:
    """Make a member a guest again."""
    with Home.at(home).client() as client:
        sharing = client.set_role(guest, "guest")
    print(f"{guest} is a guest.")
    if any(each.slug == slug_in(guest) and each.state == "expired" for each in sharing.guests):
        print(f"A guest's visit lasts a week, so theirs is over. `wuphf share --again {guest}` renews it.")


@share.command()
def stop(home: HomeOption = None) -> None:
    """Stop listening for guests, end the tunnel, and withdraw every invite."""
    with Home.at(home).client() as client:
        sharing = client.stop_sharing()
    print("The office has stopped listening for guests.")
    if kept := [each.slug for each in sharing.guests if each.state == "active"]:
        print(f"Not revoked, and back in when you share at the same address: {', '.join(kept)}.")


def _confirm_tunnel() -> None:
    if not sys.stdin.isatty():
        raise Invalid(f"{TUNNEL_WARNING} There is no terminal to ask in, so add --yes.")
    typer.confirm(f"{TUNNEL_WARNING}\nOpen a tunnel?", abort=True, err=True)


def _local(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M %Z}"
