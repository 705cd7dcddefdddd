"""Every failure leaves as `{code, message}`, under the status that fits."""

from collections.abc import Sequence
from http import HTTPStatus
from typing import Any

from fastapi import Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from wuphf_domain import errors
from wuphf_domain.errors import Failure, OfficeError
from wuphf_domain.limits import REQUEST_BYTES
from wuphf_domain.text import one_line

_STATUS = {
    errors.Invalid.code: HTTPStatus.BAD_REQUEST,
    errors.Unauthenticated.code: HTTPStatus.UNAUTHORIZED,
    errors.Forbidden.code: HTTPStatus.FORBIDDEN,
    errors.NotFound.code: HTTPStatus.NOT_FOUND,
    errors.Conflict.code: HTTPStatus.CONFLICT,
    errors.TooLarge.code: HTTPStatus.REQUEST_ENTITY_TOO_LARGE,
    errors.Overloaded.code: HTTPStatus.TOO_MANY_REQUESTS,
    errors.Unavailable.code: HTTPStatus.SERVICE_UNAVAILABLE,
}


def response_for(error: OfficeError, status: int | None = None) -> JSONResponse:
    headers = {}
    if isinstance(error, errors.Unavailable):
        headers["Retry-After"] = "1"
    if isinstance(error, errors.Unauthenticated):
        headers["WWW-Authenticate"] = "Bearer"
    status = status or _STATUS.get(error.code, HTTPStatus.INTERNAL_SERVER_ERROR)
    return JSONResponse(Failure.of(error).model_dump(), status, headers)


def _unacceptable(problems: Sequence[Any]) -> errors.Invalid:
    match problems[0]:
        case {"type": "json_invalid", "ctx": {"error": cause}}:
            return errors.Invalid(f"The body is not valid JSON ({cause}).")
        case {"loc": ("body",), "type": kind} if kind != "value_error":
            return errors.Invalid(
                "The body must be a JSON object, sent with `Content-Type: application/json`."
            )
        case _:
            # Each place starts with "body", "query" or "header".
            return errors.invalid([problem | {"loc": problem["loc"][1:]} for problem in problems])


async def handle(request: Request, error: Exception) -> JSONResponse:
    match error:
        case OfficeError():
            return response_for(error)
        case RequestValidationError():
            return response_for(_unacceptable(error.errors()))
        case HTTPException(status_code=HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
            return response_for(errors.TooLarge(f"The request is over the limit of {REQUEST_BYTES:,} bytes."))
        case HTTPException(status_code=HTTPStatus.NOT_FOUND | HTTPStatus.METHOD_NOT_ALLOWED):
            route = one_line(f"{request.method} {request.url.path}", 80)
            missing = errors.NotFound(f"There is no route {route}. They are listed in /api/openapi.json.")
            return response_for(missing, error.status_code)
        case HTTPException(__cause__=RecursionError()):
            return response_for(errors.Invalid("The body is nested too deeply."))
        case HTTPException():
            return response_for(
                errors.Invalid(f"The body cannot be read: {error.__cause__ or error.detail}.")
            )
        case _:
            return response_for(OfficeError("The broker failed. Its log in the office's home says why."))


HANDLED = (OfficeError, RequestValidationError, HTTPException, Exception)
