"""A library's desk, as one member sees it. Fines are in cents."""

from __future__ import annotations

from dataclasses import dataclass, field

LOAN_DAYS = 21
MOST_LOANS = {"adult": 3, "child": 2}
MOST_RENEWALS = 2
FINE_FOR_A_DAY = 20
MOST_FOR_A_BOOK = 500
FINES_THAT_BLOCK = 300


class Refusal(Exception):
    """The desk says no, and why."""


@dataclass
class Loan:
    due: int
    renewals: int = 0


@dataclass
class Desk:
    shelf: dict[str, int] = field(default_factory=dict)
    loans: dict[str, Loan] = field(default_factory=dict)
    reserved: set[str] = field(default_factory=set)
    member: str = "adult"
    today: int = 0
    fines: int = 0

    def borrow(self, title: str) -> None:
        if self.fines >= FINES_THAT_BLOCK:
            raise Refusal("pay your fines first")
        if title in self.loans:
            raise Refusal("you have this book")
        if len(self.loans) >= MOST_LOANS[self.member]:
            raise Refusal("you have too many books")
        if not self.shelf.get(title):
            raise Refusal("no copy is in")
        self.shelf[title] -= 1
        self.loans[title] = Loan(due=self.today + LOAN_DAYS)

    def renew(self, title: str) -> None:
        loan = self._loan_of(title)
        if self.today > loan.due:
            raise Refusal("this book is overdue")
        if title in self.reserved:
            raise Refusal("this book is reserved")
        if loan.renewals == MOST_RENEWALS:
            raise Refusal("no more renewals")
        loan.renewals += 1
        loan.due = self.today + LOAN_DAYS

    def take_back(self, title: str) -> None:
        days_late = max(0, self.today - self._loan_of(title).due)
        if self.member == "adult":
            self.fines += min(MOST_FOR_A_BOOK, days_late * FINE_FOR_A_DAY)
        del self.loans[title]
        self.shelf[title] += 1

    def pay(self, amount: int) -> None:
        if not 0 < amount <= self.fines:
            raise Refusal("you do not owe that")
        self.fines -= amount

    def _loan_of(self, title: str) -> Loan:
        if title not in self.loans:
            raise Refusal("you do not have this book")
        return self.loans[title]
