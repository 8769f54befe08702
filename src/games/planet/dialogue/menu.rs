//! The keys of the game's main prompt, and which of them are open.

use crate::games::{
    planet::engine::{Game, Move, Phase, Seat, Square},
    play::dialogue::means,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Roll,
    Buy,
    Develop,
    Sell,
    Trade,
    Nothing,
    Accept,
    Decline,
    Stats,
    Chart,
    Holdings,
    Map,
    Save,
    Quit,
    Help,
}

/// Each with its key, its word and its line of help. N is "nothing" on one's own turn, and "no" to an offer.
pub const COMMANDS: [(Command, &str, &str, &str); 15] = [
    (
        Command::Roll,
        "R",
        "roll",
        "begin the turn; Enter does the same",
    ),
    (
        Command::Buy,
        "B",
        "buy",
        "become the custodian of a free square",
    ),
    (
        Command::Develop,
        "D",
        "develop",
        "raise a rent, when you hold all of the field that you stand in",
    ),
    (
        Command::Sell,
        "L",
        "sell",
        "raise a price or pay a debt, at half of what was spent",
    ),
    (
        Command::Trade,
        "T",
        "trade",
        "offer another player squares and points",
    ),
    (
        Command::Nothing,
        "N",
        "nothing",
        "end the turn; Enter does the same if there is nothing to buy",
    ),
    (Command::Accept, "Y", "yes", "accept an offer"),
    (Command::Decline, "N", "no", "decline an offer"),
    (
        Command::Stats,
        "I",
        "stats",
        "everyone's rank, points, squares and developments",
    ),
    (
        Command::Chart,
        "C",
        "chart",
        "everyone's share of each field",
    ),
    (Command::Holdings, "H", "holdings", "all that you hold"),
    (
        Command::Map,
        "M",
        "map",
        "the board, with its prices and rents",
    ),
    (Command::Save, "S", "save", "save the game, to pause it"),
    (Command::Quit, "Q", "quit", "leave the game for good"),
    (Command::Help, "?", "help", "this list"),
];

/// The options to list at the prompt. Reports can be asked for at any time, but are listed only before the roll.
pub fn open_commands(game: &Game, seat: Seat) -> Vec<Command> {
    let any_square = |action| !game.open_squares(seat, action).is_empty();
    let is_open = |command: &Command| match command {
        Command::Buy => any_square(Move::Buy),
        Command::Develop => any_square(Move::Develop),
        Command::Sell => any_square(Move::Sell),
        Command::Trade => !game.trading_partners().is_empty(),
        Command::Nothing => game.allows(seat, &Move::Nothing),
        Command::Accept => game.allows(seat, &Move::Accept),
        Command::Decline => game.allows(seat, &Move::Decline),
        Command::Save => game.is_at_rest(),
        Command::Help => false,
        Command::Roll
        | Command::Stats
        | Command::Chart
        | Command::Holdings
        | Command::Map
        | Command::Quit => *game.phase() == Phase::Rolling,
    };
    COMMANDS
        .iter()
        .map(|(command, ..)| *command)
        .filter(is_open)
        .collect()
}

pub fn options(game: &Game, seat: Seat) -> String {
    let open = open_commands(game, seat);
    let listed = COMMANDS
        .iter()
        .filter(|(command, ..)| open.contains(command));
    let option = |&(command, key, word, _): &(Command, &str, &str, &str)| match command {
        Command::Buy => format!(
            "[{key}] {word} for {}",
            game.for_sale().map_or(0, Square::price)
        ),
        Command::Sell => format!("[{key}] {word} a holding"),
        _ => format!("[{key}] {word}"),
    };
    listed.map(option).collect::<Vec<_>>().join(" ")
}

/// The command that `entry` names, open or not, so that the engine can say why it is refused.
pub fn command(game: &Game, seat: Seat, entry: &str) -> Option<Command> {
    let open = open_commands(game, seat);
    if entry.is_empty() {
        // A stray Enter must not throw away a purchase.
        let can_spend = [Command::Buy, Command::Develop, Command::Sell]
            .iter()
            .any(|spend| open.contains(spend));
        return open
            .into_iter()
            .find(|command| matches!(command, Command::Roll | Command::Nothing) && !can_spend);
    }
    let named = COMMANDS
        .iter()
        .filter(|(_, key, word, _)| means(entry, key, word))
        .map(|(command, ..)| *command);
    match named.min_by_key(|command| !open.contains(command))? {
        Command::Accept if game.for_sale().is_some() => Some(Command::Buy),
        command => Some(command),
    }
}
