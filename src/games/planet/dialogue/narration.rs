//! What the game says without being answered: events, and the reports that a key brings up.

use super::{Desk, menu::COMMANDS};
use crate::games::{
    planet::{
        captions,
        engine::{Event, Game, Phase, Position, Seat},
        pictures, reports,
    },
    play::dialogue::Output,
};

pub(super) fn opening(game: &Game, desk: &mut Desk) {
    let position = game.position();
    desk.output
        .push(Output::Board(pictures::tiles(position, position.current)));
    desk.say("⚑ marks a custodian, ▲ a development and ★ a major one. Type ? for help.");
    turn_heading(position, desk);
}

fn turn_heading(position: &Position, desk: &mut Desk) {
    let player = &position.players[position.current];
    let points = captions::points(player.points);
    desk.heading(format!(
        "Turn {}: {} is on {} with {points}",
        position.turn, player.name, player.square
    ));
}

/// Tells of a move that was made in `turn`.
pub(super) fn events(game: &Game, turn: u32, events: &[Event], desk: &mut Desk) {
    let position = game.position();
    for event in events {
        match event {
            Event::Rolled { seat, dice, .. } => {
                desk.output.extend([
                    Output::Roll(dice.into()),
                    Output::Board(pictures::tiles(position, *seat)),
                ]);
            }
            Event::RoundCompleted(rounds) => {
                stats(position, &reports::round_heading(*rounds), desk)
            }
            _ => {}
        }
        desk.output
            .extend(captions::sentence(position, event).map(Output::Line));
    }
    if matches!(game.phase(), Phase::Over(_)) {
        stats(position, "Final ranking", desk);
    } else if position.turn != turn {
        turn_heading(position, desk);
    }
}

pub(super) fn stats(position: &Position, heading: &str, desk: &mut Desk) {
    desk.heading(heading);
    desk.output.push(Output::Table(reports::stats(position)));
    desk.say(reports::unowned(position));
}

pub(super) fn chart(position: &Position, desk: &mut Desk) {
    desk.heading("Shares of each field");
    desk.output.push(Output::Table(reports::shares(position)));
    desk.output
        .extend(reports::titles(position).map(Output::Line));
}

pub(super) fn holdings(position: &Position, seat: Seat, desk: &mut Desk) {
    let name = position.name(seat);
    let points = captions::points(position.players[seat].points);
    if position.squares_of(seat).next().is_none() {
        return desk.say(format!("{name} has {points} and no squares."));
    }
    desk.say(format!("{name} has {points} and these squares:"));
    desk.output
        .push(Output::Table(reports::holdings(position, seat)));
}

pub(super) fn map(position: &Position, desk: &mut Desk) {
    desk.output.extend([
        Output::Board(pictures::tiles(position, position.current)),
        Output::Table(reports::prices()),
    ]);
    desk.say(reports::PRICES_KEY);
}

pub(super) fn help(desk: &mut Desk) {
    desk.say(
        "Roll, and then do one thing: buy, develop, trade or nothing. Only whole fields can be developed, and \
         developed squares earn high rents, so trade for the squares that you lack. Outlast the others to win.",
    );
    let rows = COMMANDS
        .iter()
        .map(|(_, key, word, help)| [key, word, help].map(|cell| cell.to_string()).into());
    desk.output.push(Output::Table(rows.collect()));
}
