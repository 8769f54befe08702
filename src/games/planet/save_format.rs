//! A saved game as JSON. docs/playing.md describes the format, and every later release must read this version.

use serde::{Deserialize, Serialize};

use super::engine::{Card, Game, Holding, Level, Player, Position, SQUARES, Square, new_name};
use crate::decode;
use crate::games::{dice::Dice, play::dialogue::Time};

const FORMAT: &str = "rulebook-planet-save";
const VERSION: u64 = 1;

#[derive(Debug)]
pub struct Save {
    pub saved: Time,
    pub game: Game,
    pub dice: Dice,
}

#[derive(Debug, thiserror::Error)]
pub enum Unreadable {
    #[error("is from a newer Rulebook (save version {0})")]
    Newer(u64),
    #[error("is damaged ({0})")]
    Damaged(String),
    #[error("cannot be read ({0})")]
    Inaccessible(std::io::Error),
}

/// What every version begins with.
#[derive(Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct SaveV1 {
    format: String,
    version: u64,
    saved: Time,
    turn: u32,
    rounds: u32,
    current: usize,
    moved: bool,
    dice: DiceV1,
    deck: Vec<String>,
    players: Vec<PlayerV1>,
}

#[derive(Serialize, Deserialize)]
struct DiceV1 {
    seed: u64,
    drawn: u64,
}

#[derive(Serialize, Deserialize)]
struct PlayerV1 {
    name: String,
    members: Vec<String>,
    points: u64,
    square: String,
    laps: u32,
    out: bool,
    holdings: Vec<HoldingV1>,
}

#[derive(Serialize, Deserialize)]
struct HoldingV1 {
    square: String,
    developments: u8,
}

pub fn write(position: &Position, dice: &Dice, saved: Time) -> serde_json::Result<String> {
    let holding = |square: Square| HoldingV1 {
        square: square.to_string(),
        developments: position.level(square).developments(),
    };
    let player = |(seat, player): (usize, &Player)| PlayerV1 {
        name: player.name.to_string(),
        members: player.members.iter().map(ToString::to_string).collect(),
        points: player.points,
        square: player.square.to_string(),
        laps: player.laps,
        out: player.out,
        holdings: position.squares_of(seat).map(holding).collect(),
    };
    let save = SaveV1 {
        format: FORMAT.into(),
        version: VERSION,
        saved,
        turn: position.turn,
        rounds: position.rounds,
        current: position.current,
        moved: position.moved,
        dice: DiceV1 {
            seed: dice.seed(),
            drawn: dice.drawn(),
        },
        deck: position.deck.iter().map(ToString::to_string).collect(),
        players: position.players.iter().enumerate().map(player).collect(),
    };
    Ok(serde_json::to_string_pretty(&save)? + "\n")
}

pub fn read(bytes: &[u8]) -> Result<Save, Unreadable> {
    let decoded = decode::utf8(bytes);
    if decoded.is_malformed {
        return Err(Unreadable::Damaged(format!(
            "it is not valid {}",
            decoded.encoding.name()
        )));
    }
    let json = &decoded.text;
    // Not serde's own words, which are for programmers and would tie the book to its version.
    let damaged = |cause: serde_json::Error| {
        Unreadable::Damaged(format!("line {} makes no sense", cause.line()))
    };
    match serde_json::from_str(json).map_err(damaged)? {
        Header { format, .. } if format != FORMAT => {
            Err(Unreadable::Damaged("it is not a saved game".into()))
        }
        Header { version, .. } if version > VERSION => Err(Unreadable::Newer(version)),
        Header { version: 0, .. } => Err(Unreadable::Damaged("there is no version 0".into())),
        Header { .. } => {
            restore(serde_json::from_str(json).map_err(damaged)?).map_err(Unreadable::Damaged)
        }
    }
}

fn restore(save: SaveV1) -> Result<Save, String> {
    let square =
        |name: &str| Square::named(name).ok_or_else(|| format!("there is no square \"{name}\""));
    let name = |text: &String| new_name(text, &[]).map_err(|refusal| refusal.to_string());
    let card =
        |name: &String| Card::named(name).ok_or_else(|| format!("there is no card \"{name}\""));
    let (mut players, mut holdings) = (Vec::new(), [None; SQUARES]);
    for (custodian, player) in save.players.iter().enumerate() {
        for holding in &player.holdings {
            let level =
                Level::new(holding.developments).ok_or("a square has at most 4 developments")?;
            if holdings[square(&holding.square)?.index()]
                .replace(Holding { custodian, level })
                .is_some()
            {
                return Err(format!("{} is held twice", holding.square));
            }
        }
        players.push(Player {
            name: name(&player.name)?,
            members: player.members.iter().map(name).collect::<Result<_, _>>()?,
            points: player.points,
            square: square(&player.square)?,
            laps: player.laps,
            out: player.out,
        });
    }
    let SaveV1 {
        saved,
        turn,
        rounds,
        current,
        moved,
        dice,
        ..
    } = save;
    let deck = save.deck.iter().map(card).collect::<Result<_, _>>()?;
    let game = Game::new(Position {
        players,
        holdings,
        deck,
        current,
        moved,
        turn,
        rounds,
    });
    Ok(Save {
        saved,
        game: game.map_err(|refusal| refusal.to_string())?,
        dice: Dice::resumed(dice.seed, dice.drawn),
    })
}
