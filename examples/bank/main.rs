//! Rulebook on a system that is no game: `cargo run --example bank -- check`.

use std::process::ExitCode;

use cucumber::{World, given, then, when};
use rulebook::{Fact, Frame, Move, Rulebook};

/// The system under test.
#[derive(Debug, Default)]
struct Account {
    balance: i64,
    overdraft: i64,
    entries: Vec<(&'static str, i64, i64)>,
}

impl Account {
    fn post(&mut self, entry: &'static str, amount: i64) {
        self.balance += amount;
        self.entries.push((entry, amount, self.balance));
    }

    /// Fails with the most that could have been withdrawn.
    fn withdraw(&mut self, amount: i64) -> Result<(), i64> {
        let available = self.balance + self.overdraft;
        if amount > available {
            return Err(available);
        }
        self.post("Withdrawal", -amount);
        Ok(())
    }
}

#[derive(Debug, Default, World)]
struct Bank {
    account: Account,
}

#[given(expr = "an account with a balance of {int}")]
fn open(bank: &mut Bank, balance: i64) {
    bank.account.post("Opening deposit", balance);
}

#[given(expr = "an overdraft of {int}")]
fn allow_overdraft(bank: &mut Bank, limit: i64) {
    bank.account.overdraft = limit;
}

#[when(expr = "the customer asks for {int}")]
async fn withdraw(bank: &mut Bank, amount: i64) {
    match bank.account.withdraw(amount) {
        Ok(()) => Frame::new(format!("The customer gets {amount}."))
            .mark(true, "Paid")
            .show(),
        Err(available) => Frame::new(format!("Only {available} is available."))
            .mark(false, "Refused")
            .show(),
    }
}

#[then(expr = "the balance is {int}")]
fn balance_is(bank: &mut Bank, expected: i64) -> Result<(), String> {
    let found = bank.account.balance;
    if found == expected {
        Ok(())
    } else {
        Err(format!(
            "Expected a balance of {expected}, but found {found}."
        ))
    }
}

#[then(expr = "the overdraft is {int}")]
fn overdraft_is(bank: &mut Bank, expected: i64) -> Result<(), String> {
    let found = bank.account.overdraft;
    if found == expected {
        Ok(())
    } else {
        Err(format!(
            "Expected an overdraft of {expected}, but found {found}."
        ))
    }
}

#[then("the account is not overdrawn beyond its limit")]
fn is_within_limit(bank: &mut Bank) {
    assert!(bank.account.balance + bank.account.overdraft >= 0);
}

#[then("the statement adds up to the balance")]
fn statement_adds_up(bank: &mut Bank) {
    let amounts = bank.account.entries.iter().map(|(_, amount, _)| amount);
    assert_eq!(amounts.sum::<i64>(), bank.account.balance);
}

/// What to explore: a usual amount, all that is available, and one more.
fn moves(Bank { account }: &Bank) -> Vec<Move> {
    let available = account.balance + account.overdraft;
    let overdrafts =
        [50, 200].map(|limit| Move::given("overdraft", format!("an overdraft of {limit}")));
    let amounts = [50, available, available + 1]
        .map(|amount| Move::when("withdrawals", format!("the customer asks for {amount}")));
    overdrafts.into_iter().chain(amounts).collect()
}

fn facts(Bank { account }: &Bank) -> Vec<Fact> {
    vec![
        Fact::new("balance", format!("the balance is {}", account.balance)),
        Fact::new(
            "overdraft",
            format!("the overdraft is {}", account.overdraft),
        ),
    ]
}

fn statement(bank: &Bank) -> Option<Frame> {
    let header = ["Entry", "Amount", "Balance"].map(String::from);
    let rows = bank.account.entries.iter().map(|(entry, amount, balance)| {
        [entry.to_string(), amount.to_string(), balance.to_string()]
    });
    Some(Frame::new("The statement").table([header].into_iter().chain(rows)))
}

fn main() -> ExitCode {
    Rulebook::<Bank>::new()
        .features("examples/bank/features")
        .approved("examples/bank/rules")
        .out("target/bank")
        .snapshot(statement)
        .explore(moves, facts)
        .always("@always")
        .main()
}
