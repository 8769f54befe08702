//! Tells the engine's events as sentences, for the terminal and the book alike.

use std::fmt::Display;

use super::engine::{
    Account, Effect, Ending, Event, Goods, Holding, Kind, Level, Points, Position, Reason,
    START_REWARD, Seat, Square,
};
use crate::games::{
    name::Name,
    words::{counted, join_list},
};

pub fn points(points: Points) -> impl Display {
    counted(points, "point")
}

pub fn development(level: Level) -> String {
    match level.developments() {
        0 => "no developments".into(),
        _ if level == Level::MAJOR => "a major development".into(),
        count => counted(count, "development").to_string(),
    }
}

/// Follows a name: nothing, one to three ▲, or ★.
pub fn development_marks(level: Level) -> String {
    match level.developments() {
        0 => String::new(),
        _ if level == Level::MAJOR => " ★".into(),
        count => format!(" {}", "▲".repeat(count.into())),
    }
}

/// "Bottle Bank and 100 points", or "nothing".
pub fn goods(goods: &Goods) -> String {
    let squares = goods.squares.iter().map(Square::to_string);
    let items: Vec<String> = squares
        .chain((goods.points > 0).then(|| points(goods.points).to_string()))
        .collect();
    if items.is_empty() {
        "nothing".into()
    } else {
        join_list(items)
    }
}

pub fn effect(effect: Effect) -> String {
    match effect {
        Effect::Collect(amount) => format!("collect {}", points(amount)),
        Effect::Pay(amount) => format!("pay {}", points(amount)),
        Effect::PayForEachSquare(amount) => {
            format!("pay {} for each square you hold", points(amount))
        }
        Effect::PayForEachDevelopment(amount) => {
            format!("pay {} for each of your developments", points(amount))
        }
        Effect::GoToStart => format!("go to Start and collect {}", points(START_REWARD)),
    }
}

/// "Ann", or "Ann of Team Oak".
pub fn roller(position: &Position, seat: Seat, roller: &Name) -> String {
    let name = position.name(seat);
    if name == roller {
        name.to_string()
    } else {
        format!("{roller} of {name}")
    }
}

/// `None` for what a board or a table shows better.
pub fn sentence(position: &Position, event: &Event) -> Option<String> {
    let name = |seat: &Seat| position.name(*seat);
    Some(match event {
        Event::Moved { .. } | Event::RoundCompleted(_) => return None,
        Event::Rolled {
            seat,
            roller: member,
            dice: [first, second],
        } => {
            format!(
                "{} rolls {first} and {second}, which makes {}.",
                roller(position, *seat, member),
                first + second
            )
        }
        Event::Landed {
            seat,
            square,
            holding,
        } => {
            format!(
                "{} lands on {square}{}.",
                name(seat),
                about(position, *square, *holding)
            )
        }
        Event::Drew(seat, card) => {
            format!("{} draws {card}: {}.", name(seat), effect(card.effect()))
        }
        Event::Paid {
            payer,
            payee,
            points,
            reason,
        } => payment(position, *payer, *payee, *points, *reason),
        Event::CannotPay(seat, debt) => {
            let creditor = party(position, debt.creditor);
            let reason = why(debt.reason);
            format!(
                "{} owes {creditor} {} {reason}, and has too few.",
                name(seat),
                points(debt.points)
            )
        }
        Event::TookCustody(seat, square) => {
            format!("{} is now the custodian of {square}.", name(seat))
        }
        Event::Freed(square) => format!("{square} is free again."),
        Event::DidNothing(seat) => format!("{} does nothing.", name(seat)),
        Event::Proposed(seat, trade) => {
            let offered = goods(&trade.offered);
            let wanted = goods(&trade.wanted);
            format!(
                "{} offers {offered} to {} for {wanted}.",
                name(seat),
                name(&trade.partner)
            )
        }
        Event::Accepted(seat) => format!("{} accepts.", name(seat)),
        Event::Declined(seat) => format!("{} declines.", name(seat)),
        Event::Offered(seat, square) => {
            format!(
                "{square} is offered to {} for {}.",
                name(seat),
                points(square.price())
            )
        }
        Event::PassedOver(seat, square) => {
            format!("{} cannot afford {square}, and is passed over.", name(seat))
        }
        Event::StayedFree(square) => format!("{square} stays free."),
        Event::TitleWon(seat, field) => format!("{} becomes {}!", name(seat), field.title()),
        Event::TitleLost(seat, field) => format!("{} is no longer {}.", name(seat), field.title()),
        Event::WentOut(seat) => format!("{} is at zero, and out of the game.", name(seat)),
        Event::Quit(seat) => format!("{} quits the game.", name(seat)),
        Event::Ended(ending, winners) => ending_of(position, *ending, winners),
    })
}

fn about(position: &Position, square: Square, holding: Option<Holding>) -> String {
    match (square.kind(), holding) {
        (Kind::Start | Kind::Chance, _) => String::new(),
        (Kind::Rest, _) => ", where nothing happens".into(),
        (Kind::Project(project), None) => {
            format!(
                " ({}): no custodian, no developments, price {}",
                project.field,
                points(project.price)
            )
        }
        (Kind::Project(project), Some(Holding { custodian, level })) => {
            format!(
                " ({}): custodian {}, {}",
                project.field,
                position.name(custodian),
                development(level)
            )
        }
    }
}

fn party(position: &Position, seat: Option<Seat>) -> &str {
    seat.map_or("the bank", |seat| position.name(seat).as_str())
}

fn payment(
    position: &Position,
    payer: Option<Account>,
    payee: Option<Account>,
    sum: Points,
    reason: Reason,
) -> String {
    let from = payer.map_or("The bank", |payer| position.name(payer.seat).as_str());
    let to = party(position, payee.map(|payee| payee.seat));
    let balance = |account: &Account| {
        format!(
            "{} now has {}",
            position.name(account.seat),
            account.balance
        )
    };
    format!(
        "{from} pays {to} {} {}; {}.",
        points(sum),
        why(reason),
        join_list(payer.iter().chain(&payee).map(balance))
    )
}

fn why(reason: Reason) -> String {
    match reason {
        Reason::ReachingStart => "for reaching Start".into(),
        Reason::Rent(square) => format!("in rent for {square}"),
        Reason::Card(card) => format!("for the {card} card"),
        Reason::Purchase(square) => format!("to buy {square}"),
        Reason::Development(square, Level::MAJOR) => {
            format!("for the major development of {square}")
        }
        Reason::Development(square, level) => {
            format!("for development {} of {square}", level.developments())
        }
        Reason::Sale(square) => format!("to buy back {square}"),
        Reason::Trade => "in the trade".into(),
        Reason::Quitting => "on quitting".into(),
    }
}

fn ending_of(position: &Position, ending: Ending, winners: &[Seat]) -> String {
    let names = join_list(winners.iter().map(|seat| position.name(*seat)));
    let outcome = if winners.len() == 1 {
        "wins the game"
    } else {
        "share the win"
    };
    match ending {
        Ending::LastStanding => format!("{names} is the last one standing, and {outcome}!"),
        Ending::FullyDeveloped => {
            format!("Every square is fully developed: the planet is saved. {names} {outcome}!")
        }
    }
}
