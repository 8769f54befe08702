"""What Rulebook may try, and what it should look at afterwards."""

from behave.runner import Context


def moves(context: Context) -> list[dict[str, object]]:
    desk = context.desk
    offers: list[dict[str, object]] = [{"topic": "paying", "when": "I pay 100", "weight": 30}]
    if desk.member == "adult":
        offers.append({"topic": "member", "given": "I am a child", "weight": 10})
    for amount in (0, 299, 300):
        offers.append({"topic": "fines", "given": f"I have fines of {amount}"})
    for days in (2, 21, 30):
        offers.append({"topic": "waiting", "when": f"{days} days pass"})
    for title in desk.shelf:
        offers.append({"topic": "borrowing", "when": f'I borrow "{title}"'})
    for title in desk.loans:
        offers.append({"topic": "renewing", "when": f'I renew "{title}"'})
        offers.append({"topic": "returning", "when": f'I return "{title}"'})
    return offers


def facts(context: Context) -> list[dict[str, object]]:
    desk = context.desk
    return [
        {"topic": "books out", "then": f"my loans number {len(desk.loans)}"},
        {"topic": "fines", "then": f"I owe {desk.fines}"},
        {"topic": "refusal", "then": f'I am told "{context.refusal}"'},
        *({"topic": title, "then": f'"{title}" is due on day {loan.due}'} for title, loan in desk.loans.items()),
    ]
