"""Runs a step that nobody will see, at a fraction of the cost of behave's `Step.run`.

That formats a traceback for each error, and starts and stops the capture of output. An explorer
plays too many steps for that.
"""

from __future__ import annotations

import sys
import traceback
from typing import Any

import behave.runner
from behave.model_core import Status

from .results import describe

# behave 1.2.6 does not tell an error from a failed assertion.
ERROR = getattr(Status, "error", Status.failed)


class _QuickTraceback:
    """Stands in for the module `traceback`, which reads source files whenever it looks at the stack."""

    def __getattr__(self, name: str) -> Any:
        return getattr(traceback, name)

    def extract_stack(self, limit: int) -> list[tuple[str, int, str, None]]:
        frame = sys._getframe(limit)
        return [(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_name, None)]


def quicken_context() -> None:
    """The context notes where each of its attributes is set, which costs more than most steps do."""
    behave.runner.traceback = _QuickTraceback()


def run(step: Any, runner: Any) -> None:
    """Leaves the outcome on the step, as behave does."""
    match = runner.step_registry.find_match(step)
    if not match:
        step.status = Status.undefined
        return
    if _run_hook("before_step", step, runner):
        _run_definition(match, step, runner.context)
    _run_hook("after_step", step, runner)


def _run_definition(match: Any, step: Any, context: Any) -> None:
    if context.text is not step.text:
        context.text = step.text
    if context.table is not step.table:
        context.table = step.table
    try:
        match.run(context)
    except Exception as error:
        step.status = _status_of(error)
        step.error_message = describe(error)
        step.store_exception_context(error)
        return
    # A step that skips its scenario has been given that status already.
    if step.status == Status.untested:
        step.status = Status.passed


def _status_of(error: Exception) -> Any:
    if isinstance(error, AssertionError):
        return Status.failed
    if any(kind.__name__ == "StepNotImplementedError" for kind in type(error).__mro__):
        return Status.pending
    return ERROR


def _run_hook(name: str, step: Any, runner: Any) -> bool:
    """Returns whether it passed. The project notes each hook's error itself."""
    if name not in runner.hooks:
        return True
    try:
        with runner.context.use_with_user_mode():
            runner.hooks[name](runner.context, step)
    except Exception:
        step.status = ERROR
        return False
    return True
