//! The stats, the share chart, a player's holdings and the price list, as rows for a terminal or a book.

use super::{
    captions::{self, development_marks},
    engine::{Card, Field, Position, Seat, Square},
};
use crate::games::words::join_list;

/// The first row is the header.
pub type Rows = Vec<Vec<String>>;

fn headed(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> Rows {
    [header.iter().map(|&heading| heading.into()).collect()]
        .into_iter()
        .chain(rows)
        .collect()
}

pub fn round_heading(rounds: u32) -> String {
    let times = match rounds {
        1 => "once".into(),
        2 => "twice".into(),
        _ => format!("{rounds} times"),
    };
    format!("Everyone has been round the board {times}")
}

/// In the order of the ranking, with a row for each field in which a player holds something.
pub fn stats(position: &Position) -> Rows {
    let mut rows = Vec::new();
    for (rank, seat) in position.ranking() {
        let player = &position.players[seat];
        let mut held: Vec<String> = Field::ALL
            .iter()
            .filter_map(|field| held_in(position, seat, *field))
            .collect();
        if held.is_empty() {
            held.push(
                if player.out {
                    "out of the game"
                } else {
                    "none"
                }
                .into(),
            );
        }
        let mut lead = vec![
            rank.to_string(),
            player.name.to_string(),
            player.points.to_string(),
        ];
        for squares in held {
            rows.push(
                [
                    std::mem::replace(&mut lead, vec![String::new(); 3]),
                    vec![squares],
                ]
                .concat(),
            );
        }
    }
    headed(&["Rank", "Name", "Points", "Squares"], rows)
}

fn held_in(position: &Position, seat: Seat, field: Field) -> Option<String> {
    let held = field
        .squares()
        .filter(|square| position.holds(seat, *square));
    let names: Vec<String> = held
        .map(|square| format!("{square}{}", development_marks(position.level(square))))
        .collect();
    let whole = if position.holds_all(seat, field) {
        "All of "
    } else {
        ""
    };
    (!names.is_empty()).then(|| format!("{whole}{field}: {}", names.join(", ")))
}

pub fn unowned(position: &Position) -> String {
    let free: Vec<Square> = Square::all()
        .filter(|square| position.is_free(*square))
        .collect();
    if free.is_empty() {
        "Every square has a custodian.".into()
    } else {
        format!("Unowned: {}.", join_list(free))
    }
}

pub fn shares(position: &Position) -> Rows {
    let bar = |seat: Seat, field: Field| {
        let held = position.held_in(seat, field);
        let rest = field.squares().count() - held;
        format!(
            "{}{} {}%",
            "■".repeat(held),
            "□".repeat(rest),
            position.share(seat, field)
        )
    };
    let row = |name: String, cells: [String; 4]| [name].into_iter().chain(cells).collect();
    let players = position.active().map(|seat| {
        row(
            position.name(seat).to_string(),
            Field::ALL.map(|field| bar(seat, field)),
        )
    });
    [row(
        "Name".into(),
        Field::ALL.map(|field| field.to_string()),
    )]
    .into_iter()
    .chain(players)
    .collect()
}

pub fn titles(position: &Position) -> impl Iterator<Item = String> {
    let title = |field: Field| {
        Some(format!(
            "{} is {}.",
            position.name(position.title_holder(field)?),
            field.title()
        ))
    };
    Field::ALL.into_iter().filter_map(title)
}

pub fn holdings(position: &Position, seat: Seat) -> Rows {
    let row = |square: Square| {
        Some(vec![
            square.to_string(),
            square.field()?.to_string(),
            captions::development(position.level(square)),
            position.rent(square).to_string(),
            position.resale(square).to_string(),
        ])
    };
    headed(
        &["Square", "Field", "Development", "Rent", "Sells for"],
        position.squares_of(seat).filter_map(row),
    )
}

pub fn prices() -> Rows {
    let row = |square: Square| {
        let project = square.project()?;
        let sums = [
            project.price,
            project.development,
            project.major_development,
        ]
        .into_iter()
        .chain(project.rents);
        Some(
            [square.to_string(), project.field.to_string()]
                .into_iter()
                .chain(sums.map(|sum| sum.to_string()))
                .collect(),
        )
    };
    let header = [
        "Square",
        "Field",
        "Price",
        "Develop",
        "Major",
        "Rent",
        "▲",
        "▲▲",
        "▲▲▲",
        "★",
    ];
    headed(&header, Square::all().filter_map(row))
}

pub const PRICES_KEY: &str = "Develop is the cost of each of three developments (▲), and Major of the major one (★). \
                              The rent rises with each.";

pub fn cards() -> Rows {
    headed(
        &["Card", "What it says"],
        Card::all().map(|card| vec![card.to_string(), captions::effect(card.effect())]),
    )
}

pub fn fields() -> Rows {
    let row = |field: Field| {
        vec![
            field.to_string(),
            join_list(field.squares()),
            field.title().into(),
        ]
    };
    headed(&["Field", "Squares", "Title"], Field::ALL.map(row))
}
