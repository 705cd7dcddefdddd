"""`wuphf link`"""

from wuphf_cli.home import Home, HomeOption


def link(home: HomeOption = None) -> None:
    """Print the link that signs the owner in."""
    print(Home.at(home).sign_in_link())
