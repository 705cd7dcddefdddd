"""Which calls surely change nothing. In any doubt, a person is asked."""

import json
import re

from wuphf_domain.actions.calls import ActionStep, Operation

_READS = frozenset("check count describe download fetch find get list lookup read retrieve search".split())  # noqa: SIM905
# These may write as well, as an SQL query does.
_DOUBTFUL_READS = frozenset({"export", "query", "show", "view"})
# With `and` and `or`, as in "find or make", and with keys, which are given away by being read.
_CHANGES = frozenset(
    """
    accept acknowledge activate add and append approve archive assign book cancel capture charge claim clear
    close complete confirm consume copy create deactivate decline delete deploy disable dismiss edit enable
    exec execute follow forward generate import insert invite invoke join leave lock login logout mark merge
    modify move or patch pause pay pop post publish purchase purge put receive refresh refund reject remove
    rename replace reply reset restart restore resume revoke rotate run save send set share sign sql start
    stop submit subscribe sync toggle transfer trash trigger unsubscribe update upload upsert verify write
    credential credentials key keys password secret secrets token tokens
    """.split()  # noqa: SIM905
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_VARIABLE = re.compile(r"\{[^{}]*\}")
# What is put in an address reaches whoever serves it.
_ADDRESS = re.compile(r'://|(?:ur[li]|method|link|domain|website|host)s?(?:[_-]?override)?":', re.IGNORECASE)


def is_pure_read(step: ActionStep) -> bool:
    """Both the provider and the operation's own name must say so."""
    operation, call = step.operation, step.call
    arguments = json.dumps([call.data, call.path_variables, call.query_params])
    words = _words_in_name(operation)
    is_named_a_read = bool(words & _READS) and not words & _CHANGES
    return _is_declared_a_read(operation) and is_named_a_read and not _ADDRESS.search(arguments)


def may_be_a_read(operation: Operation) -> bool:
    """For keeping its reply private, the word of either is enough, whatever else the name says."""
    return _is_declared_a_read(operation) or bool(_words_in_name(operation) & (_READS | _DOUBTFUL_READS))


def _is_declared_a_read(operation: Operation) -> bool:
    if operation.method:
        return operation.method in ("GET", "HEAD")
    return "readOnlyHint" in operation.tags and "destructiveHint" not in operation.tags


def _words_in_name(operation: Operation) -> set[str]:
    name = _VARIABLE.sub("", operation.path) if operation.method else operation.action_id
    return {word.lower() for word in _WORD.findall(f"{operation.title} {name}")}
