"""What is told of a step or hook."""

from __future__ import annotations

import base64
import traceback
from typing import Any

from behave.formatter.base import Formatter

from . import asserts
from .channel import Message


class Results(Formatter):  # type: ignore[misc]
    """Gathers what hooks raise and steps attach. It is a formatter because only those get attachments."""

    def __init__(self) -> None:
        self.is_shown = True
        self._attachments: list[Message] = []
        self._hook_errors: list[tuple[str, Exception]] = []

    def close(self) -> None:
        """There is no stream to close."""

    def embedding(self, mime_type: str, data: bytes | str) -> None:
        if self.is_shown:
            body = base64.b64encode(data.encode() if isinstance(data, str) else data).decode()
            self._attachments.append({"mediaType": mime_type, "body": body, "base64": True})

    def note_hook_error(self, hook: str, error: Exception) -> None:
        self._hook_errors.append((hook, error))

    def of_hooks(self, otherwise: str = "passed") -> Message:
        """The result of the hooks that have run since the last result."""
        if not self._hook_errors:
            return self._with_attachments({"status": otherwise})
        hook, error = self._hook_errors[0]
        self._hook_errors.clear()
        result = self._failure(error)
        result["message"] = f"{hook}: {result['message']}"
        return self._with_attachments(result)

    def of_step(self, step: Any) -> Message:
        status = step.status.name
        if status in ("passed", "skipped", "undefined") or self._hook_errors:
            return self.of_hooks(otherwise=status)
        if status.startswith("pending"):
            return self._with_attachments({"status": "pending"})
        return self._with_attachments(self._failure(step.exception))

    def _failure(self, error: BaseException) -> Message:
        result: Message = {"status": "failed", "message": describe(error)}
        if self.is_shown:
            result["trace"] = "".join(traceback.format_exception(type(error), error, error.__traceback__))
        if not isinstance(error, AssertionError):
            return result
        result["assertion"] = {}
        if sides := asserts.sides_of(error):
            actual = _as_text(sides.actual)
            expected = None if sides.expected is None else _as_text(sides.expected)
            result["assertion"] = {"actual": actual, "expected": expected}
            if not error.args:
                result["message"] += f": {actual} is not {expected}"
        return result

    def _with_attachments(self, result: Message) -> Message:
        if self._attachments:
            result["attachments"] = self._attachments
            self._attachments = []
        return result


def describe(error: BaseException) -> str:
    text = _as_text(error) or ""
    if isinstance(error, AssertionError):
        return text.strip() or "An assertion failed"
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


def _as_text(value: object) -> str | None:
    try:
        return str(value)
    except Exception:
        # The suite's own __str__ has failed, which must not end the worker.
        return None
