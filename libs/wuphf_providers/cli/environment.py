"""What a CLI sees of the runner's environment: enough for its login, and none of the office's secrets."""

import os
from urllib.parse import urlsplit

from wuphf_providers.provider import Assignment

# A CLI fills the token in from its environment; an argument would show in `ps`.
TOKEN_VARIABLE = "OFFICE_TOKEN"
_COMMON = (
    *("PATH", "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR", "LANG", "LC_", "TZ", "XDG_"),
    *("HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "SSL_CERT_", "NODE_EXTRA_CA_CERTS"),
)


def inherited(*prefixes: str) -> dict[str, str]:
    allowed = (*_COMMON, *prefixes)
    return {name: value for name, value in os.environ.items() if name.upper().startswith(allowed) and value}


def reaching_tools(assignment: Assignment) -> dict[str, str]:
    already = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")  # Both are in use.
    direct = ",".join(filter(None, (already, urlsplit(assignment.mcp_url).hostname)))
    return {"NO_PROXY": direct, "no_proxy": direct, TOKEN_VARIABLE: assignment.token}
