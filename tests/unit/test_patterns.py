"""Before Python 3.11.5, as on Debian 12, `(?:ab)*+` keeps the `a` of a failed round. `(?>ab)*+` does not."""

import pkgutil
import re
from importlib import import_module
from re import _constants as codes
from re import _parser

import wuphf_domain

SAFE_TO_REPEAT = (codes.ATOMIC_GROUP, codes.LITERAL, codes.NOT_LITERAL, codes.IN, codes.ANY)


def nested(value):
    yield value
    if isinstance(value, dict | list | tuple | _parser.SubPattern):
        for part in value.values() if isinstance(value, dict) else value:
            yield from nested(part)


def is_unsafe(pattern):
    nodes = nested(_parser.parse(pattern.pattern, pattern.flags))
    repeated = (
        node[1][2] for node in nodes if isinstance(node, tuple) and node[0] is codes.POSSESSIVE_REPEAT
    )
    return any(len(body) > 1 or body[0][0] not in SAFE_TO_REPEAT for body in repeated)


def test_a_group_that_is_repeated_possessively_is_atomic():
    modules = [
        import_module(each.name) for each in pkgutil.walk_packages(wuphf_domain.__path__, "wuphf_domain.")
    ]
    constants = [value for module in modules for name, value in vars(module).items() if name.isupper()]
    patterns = [each for each in nested(constants) if isinstance(each, re.Pattern)]

    assert len(patterns) > 100
    assert is_unsafe(re.compile("x(y|(?:ab)*+)"))
    assert [each.pattern for each in patterns if is_unsafe(each)] == []
