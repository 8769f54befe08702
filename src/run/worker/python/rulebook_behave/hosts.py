"""Parts of a feature whose content is not known until Rulebook asks for it.

behave runs these as it runs any, with its own hooks, fixtures and layers of context. A host stands
in the place of the scenarios or steps, and runs each of those as it comes.
"""

from __future__ import annotations

from typing import Any, Callable

from behave import model
from behave.model_core import Status
from behave.parser import Parser

from .channel import Message

# They came with behave 1.3.
HAS_RULES = hasattr(model, "Rule")


def feature(opening: Message, play_scenarios: Callable[[Any], None]) -> Any:
    heading = opening["feature"]
    made = _make(model.Feature, opening, heading, heading["tags"])
    made.language = heading["language"] or "en"
    # `context.execute_steps` reads its steps with this.
    made.parser = Parser(made.language)
    made.add_scenario(_HostScenario(lambda: play_scenarios(made)))
    return made


def rule(opening: Message, parent: Any, play_scenarios: Callable[[Any], None]) -> Any:
    made = _make(model.Rule, opening, opening["rule"], opening["rule"]["tags"])
    made.parent = made.feature = parent
    made.add_scenario(_HostScenario(lambda: play_scenarios(made)))
    return made


def scenario(opening: Message, parent: Any, play_steps: Callable[[Any], bool]) -> Any:
    inherited = opening["feature"]["tags"]
    is_under_rule = not isinstance(parent, model.Feature)
    if is_under_rule:
        inherited = inherited + opening["rule"]["tags"]
    own_tags = [tag for tag in opening["scenario"]["tags"] if tag not in inherited]

    made = _make(model.Scenario, opening, opening["scenario"], own_tags)
    made.parent = parent
    made.feature = parent.feature if is_under_rule else parent
    made.steps = [_HostStep(lambda: play_steps(made))]
    return made


def _make(kind: Any, opening: Message, heading: Message, tags: list[str]) -> Any:
    line = heading["line"]
    tag_models = [model.Tag(tag[1:], line) for tag in tags]
    made = kind(opening["feature"]["file"], line, kind.__name__, heading["name"], tags=tag_models)
    # The project's configuration may leave explorations out by their tags.
    made.should_run_with_tags = lambda _expression: True
    return made


class _HostScenario(model.Scenario):  # type: ignore[misc]
    def __init__(self, play: Callable[[], None]) -> None:
        super().__init__("", 0, "Scenario", "")
        self._play = play

    def run(self, runner: Any) -> bool:
        """Returns whether it failed."""
        self._play()
        return False


class _HostStep(model.Step):  # type: ignore[misc]
    def __init__(self, play: Callable[[], bool]) -> None:
        super().__init__("", 0, "Given", "given", "")
        self._play = play

    def run(self, runner: Any) -> bool:
        """Returns whether it passed."""
        has_passed = self._play()
        self.status = Status.passed if has_passed else Status.failed
        return has_passed
