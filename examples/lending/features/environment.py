from behave.model import Scenario
from behave.runner import Context

from lending import Desk


def before_scenario(context: Context, scenario: Scenario) -> None:
    context.desk = Desk()
    context.refusal = "nothing"
