from collections.abc import Iterator

from behave import fixture, use_fixture
from behave.model import Scenario, Step
from behave.runner import Context


def note(line: str) -> None:
    with open("notes.log", "a") as notes:
        notes.write(line + "\n")


@fixture
def bonus(context: Context) -> Iterator[None]:
    context.tally = 100
    yield


def before_all(context: Context) -> None:
    context.note = note
    note("before all")


def after_all(context: Context) -> None:
    note("after all")


def before_tag(context: Context, tag: str) -> None:
    if tag == "bonus":
        use_fixture(bonus, context)
    assert tag != "broken", "the hook is broken"


def before_scenario(context: Context, scenario: Scenario) -> None:
    context.tally = getattr(context, "tally", 0)


def after_step(context: Context, step: Step) -> None:
    if "noted" in context.tags:
        note(f"step {step.name}")


def after_scenario(context: Context, scenario: Scenario) -> None:
    if "noted" in context.tags:
        note(f"after {scenario.name} {scenario.status.name}")
