"""Loads the project's configuration, `environment.py`, step definitions and hints."""

from __future__ import annotations

import asyncio
import functools
import inspect
import json
import os
import runpy
from typing import Any, Callable

from behave.configuration import Configuration
from behave.runner import Context, Runner
from behave.step_registry import registry

from . import asserts, light
from .channel import Message
from .results import Results, describe
from .steps import Steps


class Project:
    steps: Steps

    def __init__(self, arguments: list[str]) -> None:
        config = Configuration(arguments)
        # Rulebook chooses what is played, and no report of the project's may be overwritten.
        config.name = None
        config.stop = False
        config.dry_run = False
        config.reporters = []
        self.results = Results()
        self.runner = Runner(config)
        self.runner.formatters = [self.results]
        self._hints_file: str | None = None
        self._hints: dict[str, Any] = {}

    def load(self, hints_file: str | None) -> None:
        runner = self.runner
        runner.setup_paths()
        asserts.install([os.getcwd(), runner.base_dir])
        light.quicken_context()
        runner.context = Context(runner)
        runner.load_hooks()
        runner.load_step_definitions()
        self.steps = runner.step_registry = Steps(registry)

        # Hooks find each other among the file's globals, so those stay as they are.
        runner.hooks = {
            name: self._noting_errors(name, value) if name.startswith(("before_", "after_")) else value
            for name, value in runner.hooks.items()
        }
        if hints_file:
            self._hints_file = hints_file
            self._hints = runpy.run_path(hints_file)

    def refusal(self) -> Message | None:
        if not self._hints_file or all(callable(self._hints.get(name)) for name in ("moves", "facts")):
            return None
        return {
            "cause": f"{self._hints_file} does not define both moves and facts",
            "help": "Define the functions moves(context) and facts(context).",
        }

    def list_hints(self, name: str) -> Message:
        try:
            found = self._hints[name](self.runner.context)
            if inspect.iscoroutine(found):
                found = asyncio.run(found)
            # A value that JSON cannot hold must fail here, and not when it is sent.
            return {"list": json.loads(json.dumps(list(found), allow_nan=False))}
        except Exception as error:
            return {"error": describe(error)}

    def _noting_errors(self, name: str, hook: Callable[..., object]) -> Callable[..., object]:
        """behave only prints what a hook raises."""

        @functools.wraps(hook)
        def call(*arguments: object) -> object:
            try:
                return hook(*arguments)
            except Exception as error:
                self.results.note_hook_error(name, error)
                raise

        return call
