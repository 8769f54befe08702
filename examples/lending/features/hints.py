"""What Rulebook may try, and what it should look at afterwards."""

from behave.runner import Context


def moves(context: Context) -> list[dict[str, object]]:
    desk = context.desk
    return [
        {"topic": "member", "given": "I am a child"},
        {"topic": "paying", "when": "I pay 100", "weight": 30},
        *({"topic": "waiting", "when": f"{days} days pass"} for days in (1, 21, 30)),
        *({"topic": "borrowing", "when": f'I borrow "{title}"'} for title in desk.shelf),
        *({"topic": "renewing", "when": f'I renew "{title}"'} for title in desk.loans),
        *({"topic": "returning", "when": f'I return "{title}"'} for title in desk.loans),
    ]


def facts(context: Context) -> list[dict[str, object]]:
    desk = context.desk
    return [
        {"topic": "books out", "then": f"I have {len(desk.loans)} books"},
        {"topic": "fines", "then": f"I owe {desk.fines}"},
        {"topic": "refusal", "then": f'I am told "{context.refusal}"'},
        *({"topic": title, "then": f'"{title}" is due on day {loan.due}'} for title, loan in desk.loans.items()),
    ]
