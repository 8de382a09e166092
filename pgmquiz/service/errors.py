"""A request that the service will not carry out."""

import logging

from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from sqlalchemy.exc import SQLAlchemyError
from starlette.exceptions import HTTPException

from pgmquiz.faults import is_bad_input


class Refused(ValueError):
    """`status` is its HTTP status. The message says why, and what would help."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, message)
        self.status, self.message = status, message

    def __str__(self) -> str:
        return self.message


def as_refusal(error: Exception) -> Refused:
    """Any other error is a bug, and is raised again."""
    if isinstance(error, Refused):
        return error
    if isinstance(error, HTTPException):
        return Refused(error.status_code, error.detail)
    if isinstance(error, RequestValidationError | ValidationError):
        faults = (f"{'.'.join(map(str, own['loc']))}: {own['msg']}" for own in error.errors()[:5])
        return Refused(422, "; ".join(faults))
    if isinstance(error, SQLAlchemyError | OSError):
        store = "disk" if isinstance(error, OSError) else "database"
        logging.getLogger("uvicorn.error").error("The %s failed: %s", store, error)
        return Refused(503, f"the {store} failed, so this may not have been saved; send it again")
    if is_bad_input(error):
        return Refused(422, str(error))
    raise error
