from behave.runner import Context


async def moves(context: Context) -> list[dict[str, str]]:
    return [{"topic": "adding", "when": f"I add {amount}"} for amount in (1, 7)]


def facts(context: Context) -> list[dict[str, str]]:
    return [{"topic": "tally", "then": f"the tally is {context.tally}"}]
