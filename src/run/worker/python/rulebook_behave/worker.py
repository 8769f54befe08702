"""Answers Rulebook's requests from inside one run of behave.

A feature or rule stays open for as long as plays come from it, so its hooks do not run for each.
"""

from __future__ import annotations

from typing import Any, Callable, Iterator

from . import hosts, light
from .channel import Channel, Message
from .project import Project


class Worker:
    def __init__(self, channel: Channel, project: Project) -> None:
        self._channel = channel
        self._project = project
        self._runner = project.runner
        self._results = project.results
        self._waiting: Message | None = None

    def serve(self) -> None:
        if self._take()["do"] == "start":
            self._runner.run_model(self._features())
        self._channel.send(self._results.of_hooks())

    def _peek(self) -> Message:
        """The next request. Matching may be asked for at any time, so it is answered here."""
        while self._waiting is None:
            request = self._channel.receive()
            if request["do"] == "match":
                self._channel.send({"matches": [self._project.steps.matches(step) for step in request["steps"]]})
            else:
                self._waiting = request
        return self._waiting

    def _take(self) -> Message:
        request = self._peek()
        self._waiting = None
        return request

    def _features(self) -> Iterator[Any]:
        # behave asks for the first feature once `before_all` has run.
        self._channel.send(self._results.of_hooks())
        while (opening := self._peek())["do"] == "open":
            yield hosts.feature(opening, self._play_in_feature)
            self._finish_if_unopened(opening)

    def _play_in_feature(self, feature: Any) -> None:
        first = self._peek()
        while self._is_next_like(first, "feature"):
            opening = self._peek()
            if opening["rule"] and hosts.HAS_RULES:
                hosts.rule(opening, feature, self._play_in_rule).run(self._runner)
                self._finish_if_unopened(opening)
            else:
                self._play_scenario(feature)

    def _play_in_rule(self, rule: Any) -> None:
        first = self._peek()
        while self._is_next_like(first, "feature", "rule"):
            self._play_scenario(rule)

    def _is_next_like(self, opening: Message, *keys: str) -> bool:
        request = self._peek()
        return request["do"] == "open" and all(request[key] == opening[key] for key in keys)

    def _play_scenario(self, parent: Any) -> None:
        opening = self._peek()
        self._results.is_shown = opening["shown"]
        scenario = hosts.scenario(opening, parent, self._play_steps)
        cleanup_errors = self._runner.context.cleanup_errors
        scenario.run(self._runner)
        if self._finish_if_unopened(opening):
            return
        if self._runner.context.cleanup_errors > cleanup_errors:
            self._results.note_hook_error("cleanup", RuntimeError("a fixture or a cleanup function has failed"))
        self._channel.send(self._results.of_hooks())

    def _finish_if_unopened(self, opening: Message) -> bool:
        """Answers for a play that a hook has failed or skipped before its first step."""
        if self._waiting is not opening:
            return False
        self._take()
        self._channel.send({**self._results.of_hooks(otherwise="skipped"), "replace": self._runner.aborted})
        # Its after hooks have run already, so there is nothing to do for the request to close it.
        self._take()
        self._channel.send({"status": "passed"})
        return True

    def _play_steps(self, scenario: Any) -> bool:
        self._take()
        scenario.steps = []
        self._channel.send(self._results.of_hooks())
        while (request := self._take())["do"] not in ("close", "stop"):
            if request["do"] == "play":
                self._play_batch(scenario, request)
            else:
                self._channel.send(self._project.list_hints(request["do"]))
        return bool(request.get("status") != "failed")

    def _play_batch(self, scenario: Any, request: Message) -> None:
        if self._results.is_shown:
            self._play_each(scenario, request, lambda step: step.run(self._runner))
            return
        self._runner.start_capture()
        self._play_each(scenario, request, lambda step: light.run(step, self._runner))
        self._runner.stop_capture()

    def _play_each(self, scenario: Any, request: Message, run: Callable[[Any], object]) -> None:
        for wanted in request["steps"]:
            step = self._project.steps.to_model(wanted, scenario.filename)
            scenario.steps.append(step)
            run(step)
            result = self._results.of_step(step)
            if result.get("assertion"):
                result["arguments"] = self._project.steps.arguments_of(step)
            self._channel.send(result)
            if result["status"] == "passed":
                continue
            if not request["goOn"]:
                return
            # A step that was only tried is no part of how the scenario ends.
            scenario.steps.pop()
