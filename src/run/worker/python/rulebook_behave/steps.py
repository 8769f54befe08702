"""The project's step definitions, and which of them a step means."""

from __future__ import annotations

from copy import copy
from functools import lru_cache
from numbers import Number
from typing import Any

from behave.matchers import RegexMatcher
from behave.model import Step, Table, Text

from .channel import Message

STEP_TYPES = ("given", "when", "then")
MOST_REMEMBERED_STEPS = 50_000


class Steps:
    """It stands in for behave's registry, and remembers which definition each text means."""

    def __init__(self, registry: Any) -> None:
        self._registry = registry
        self._listed = [(step_type, matcher) for step_type, matchers in registry.steps.items() for matcher in matchers]
        self._listed.sort(key=lambda entry: (entry[1].location.filename, entry[1].location.line))
        remembering = lru_cache(maxsize=MOST_REMEMBERED_STEPS)
        self._find = remembering(self._search)
        self._blank_step = remembering(Step)
        self._plain_matches: dict[tuple[str, str], Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._registry, name)

    def definitions(self) -> list[Message]:
        return [
            {
                "keyword": step_type.capitalize(),
                "pattern": matcher.pattern,
                "isRegex": isinstance(matcher, RegexMatcher),
                "file": matcher.location.filename,
                "line": matcher.location.line,
            }
            for step_type, matcher in self._listed
        ]

    def find_match(self, step: Any) -> Any:
        """behave calls this for each step that it runs."""
        step.rulebook_match = self._match(step)
        return step.rulebook_match

    def arguments_of(self, step: Any) -> list[str]:
        """The plain values that the definition of a step was given."""
        values = [argument.value for argument in step.rulebook_match.arguments or []]
        return [str(value) for value in values if isinstance(value, (str, Number))]

    def _match(self, step: Any) -> Any:
        key = (step.step_type, step.name)
        if key in self._plain_matches:
            return self._plain_matches[key]
        matcher = self._find(*key)
        match = matcher and matcher.match(step.name)
        if match and _is_plain(match) and len(self._plain_matches) < MOST_REMEMBERED_STEPS:
            self._plain_matches[key] = match
        return match

    def matches(self, step: Message) -> list[Message]:
        """behave takes the first definition that matches, so no step is ambiguous."""
        text = step["text"]
        matcher = self._find(self._type_of(step), text)
        if not matcher:
            return []
        # A match whose converter has failed has no arguments.
        arguments = matcher.match(text).arguments or []
        position = [listed for _, listed in self._listed].index(matcher)
        return [{"definition": position, "arguments": [_place_of(argument, text) for argument in arguments]}]

    def to_model(self, step: Message, file: str) -> Any:
        line = step["line"]
        # Making a step is slow, as behave works out the path of its file.
        model = copy(self._blank_step(file, line, step["keyword"], self._type_of(step), step["text"]))
        if rows := step.get("table"):
            model.table = Table(rows[0], line=line + 1)
            for offset, row in enumerate(rows[1:]):
                model.table.add_row(row, line + 2 + offset)
        if doc_string := step.get("docString"):
            model.text = Text(doc_string["content"], "text/plain", line + 1)
        return model

    def _type_of(self, step: Message) -> str:
        if step["keyword"] != "*":
            return str(step["keyword"].lower())
        return next((step_type for step_type in STEP_TYPES if self._find(step_type, step["text"])), "given")

    def _search(self, step_type: str, text: str) -> Any:
        return self._registry.find_step_definition(Step("", 0, "", step_type, text))


def _is_plain(match: Any) -> bool:
    """Whether its arguments are just what the text says, so that it can serve again."""
    if match.arguments is None:
        return False
    return all(
        isinstance(argument.value, (str, int, float)) and str(argument.value) == argument.original
        for argument in match.arguments
    )


def _place_of(argument: Any, text: str) -> list[int] | None:
    """Where an argument starts and ends, in bytes of UTF-8."""
    if argument.original is None or argument.start < 0:
        return None
    return [len(text[: argument.start].encode()), len(text[: argument.end].encode())]
