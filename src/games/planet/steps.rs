//! Save the Planet's sentences that set up a game and make its moves.

use cucumber::{gherkin::Step, given, when};
use rulebook::Frame;

use super::{
    engine::{
        Card, Game, Holding, Level, Move, Player, Position, Refusal, Square, Trade, new_name,
    },
    phrases, pictures,
    table::{BoardsDrawn, PlanetTable, turn_heading},
};
use crate::games::{
    name::Name,
    words::{join_list, number, split_list, table_of},
    world::{Attempt, GameWorld, StepResult},
};

#[given(regex = r"^a planet game with (?<players>.+)$")]
fn game_with(world: &mut GameWorld, players: String) -> StepResult {
    let players = split_list(&players)
        .into_iter()
        .map(|text| name(text).map(Player::new));
    open(world, players.collect::<StepResult<_>>()?)
}

#[given(regex = r"^a planet game in teams:?$")]
fn game_in_teams(world: &mut GameWorld, step: &Step) -> StepResult {
    const USAGE: &str =
        "Put a table under this step, with the columns team and members, and a row for each team.";
    let table = table_of(step);
    let (header, rows) = table.split_first().ok_or(USAGE)?;
    let column = |heading: &str| {
        header
            .iter()
            .position(|cell| cell.eq_ignore_ascii_case(heading))
            .ok_or(USAGE)
    };
    let team = column("team")?;
    let members = column("members")?;
    let teams = rows.iter().map(|row| {
        let members = split_list(&row[members])
            .into_iter()
            .map(name)
            .collect::<StepResult<_>>()?;
        Ok(Player {
            members,
            ..Player::new(name(&row[team])?)
        })
    });
    open(world, teams.collect::<StepResult<_>>()?)
}

fn name(text: &str) -> StepResult<Name> {
    new_name(text, &[]).map_err(|refusal| format!("\"{text}\" cannot play because {refusal}."))
}

/// The deck is in the order of the legend until a step says otherwise.
fn open(world: &mut GameWorld, players: Vec<Player>) -> StepResult {
    let game = Game::new(Position::opening(players, Card::all().collect()));
    world.open(PlanetTable::new(Some(game.map_err(|refusal| {
        format!("The game cannot begin because {refusal}.")
    })?)));
    Ok(())
}

fn arrange(
    world: &mut GameWorld,
    name: &str,
    change: impl FnOnce(&mut Position, usize),
) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let seat = table.seat(name)?;
    table.arrange(|position| {
        change(position, seat);
        Ok(())
    })
}

#[given(regex = r#"^(?<player>.+) begins on (?<square>[^"]+)$"#)]
fn begins_on(world: &mut GameWorld, name: String, square: String) -> StepResult {
    let square = phrases::square(&square)?;
    arrange(world, &name, |position, seat| {
        position.players[seat].square = square
    })
}

#[given(regex = r"^(?<player>.+) begins with (?<number>[0-9]+) points?$")]
fn begins_with(world: &mut GameWorld, name: String, points: String) -> StepResult {
    let points = number(&points)?;
    arrange(world, &name, |position, seat| {
        position.players[seat].points = points
    })
}

#[given(regex = r#"^(?<player>.+) begins as custodian of (?<squares>[^"]+)$"#)]
fn begins_as_custodian(world: &mut GameWorld, name: String, squares: String) -> StepResult {
    let squares = phrases::squares(&squares)?;
    arrange(world, &name, |position, custodian| {
        for square in squares {
            position.holdings[square.index()] = Some(Holding {
                custodian,
                level: position.level(square),
            });
        }
    })
}

#[given(regex = r#"^(?<squares>[^"]+) begins? with (?<number>[0-9]+) developments?$"#)]
fn begins_developed(world: &mut GameWorld, squares: String, developments: String) -> StepResult {
    let level = Level::new(number(&developments)?)
        .ok_or("A square takes 4 developments: the fourth is the major.")?;
    world.table::<PlanetTable>()?.arrange(|position| {
        for square in phrases::squares(&squares)? {
            let holding = position.holdings[square.index()].as_mut();
            holding
                .ok_or_else(|| format!("{square} needs a custodian before it can be developed."))?
                .level = level;
        }
        Ok(())
    })
}

#[given(regex = r"^(?<player>.+) is next to roll$")]
fn is_next(world: &mut GameWorld, name: String) -> StepResult {
    arrange(world, &name, |position, seat| {
        (position.current, position.moved) = (seat, false)
    })
}

#[given(regex = r"^(?<player>.+) has already moved$")]
fn has_moved(world: &mut GameWorld, name: String) -> StepResult {
    arrange(world, &name, |position, seat| {
        (position.current, position.moved) = (seat, true)
    })
}

#[given(regex = r#"^the top chance (?:card is|cards are) (?<cards>[^"]+)$"#)]
fn top_cards(world: &mut GameWorld, cards: String) -> StepResult {
    let card = |name| {
        Card::named(name).ok_or_else(|| {
            format!(
                "There is no card \"{name}\". The cards are {}.",
                join_list(Card::all())
            )
        })
    };
    let top = split_list(&cards)
        .into_iter()
        .map(card)
        .collect::<StepResult<Vec<_>>>()?;
    world.table::<PlanetTable>()?.arrange(|position| {
        position.deck.retain(|card| !top.contains(card));
        position.deck.splice(..0, top);
        Ok(())
    })
}

fn cannot(name: &str, action: &Move, refusal: &Refusal) -> String {
    let deed = match action {
        Move::Roll(_) => "roll".into(),
        Move::Buy(square) => format!("buy {square}"),
        Move::Develop(square) => format!("develop {square}"),
        Move::Sell(square) => format!("sell {square}"),
        Move::Nothing => "end the turn".into(),
        Move::Propose(_) => "offer that trade".into(),
        Move::Accept => "accept".into(),
        Move::Decline => "decline".into(),
        Move::Quit => "quit".into(),
    };
    format!("{name} may not {deed}, because {refusal}.")
}

/// A plain When: a refusal fails the step.
fn must(world: &mut GameWorld, name: &str, action: &Move) -> StepResult {
    world
        .move_at::<PlanetTable>()?
        .play(name, action)?
        .map_err(|refusal| cannot(name, action, &refusal))
}

/// A "tries to": a refusal is shown, and kept for a Then.
fn tries(world: &mut GameWorld, name: &str, action: &Move) -> StepResult {
    let table = world.table::<PlanetTable>()?;
    let outcome = match table.play(name, action)? {
        Ok(()) => Attempt::Allowed,
        Err(refusal) => {
            let frame = Frame::new(cannot(name, action, &refusal)).mark(false, "Refused");
            frame.group(turn_heading(table.position()?.turn)).show();
            Attempt::Refused(refusal.to_string())
        }
    };
    world.note(outcome);
    Ok(())
}

fn roll(first: &str, second: &str) -> StepResult<Move> {
    Ok(Move::Roll([number(first)?, number(second)?]))
}

fn on_square(action: fn(Square) -> Move, square: &str) -> StepResult<Move> {
    phrases::square(square).map(action)
}

fn proposal(world: &mut GameWorld, offered: &str, partner: &str, wanted: &str) -> StepResult<Move> {
    let partner = world.table::<PlanetTable>()?.seat(partner)?;
    let goods = |list| phrases::goods(list, phrases::square);
    Ok(Move::Propose(Trade {
        partner,
        offered: goods(offered)?,
        wanted: goods(wanted)?,
    }))
}

#[when(regex = r"^(?<player>.+) rolls (?<first>[0-9]+) and (?<second>[0-9]+)$")]
fn rolls(world: &mut GameWorld, name: String, first: String, second: String) -> StepResult {
    must(world, &name, &roll(&first, &second)?)
}

#[when(regex = r#"^(?<player>.+) buys (?<square>[^"]+)$"#)]
fn buys(world: &mut GameWorld, name: String, square: String) -> StepResult {
    must(world, &name, &on_square(Move::Buy, &square)?)
}

#[when(regex = r#"^(?<player>.+) develops (?<square>[^"]+)$"#)]
fn develops(world: &mut GameWorld, name: String, square: String) -> StepResult {
    must(world, &name, &on_square(Move::Develop, &square)?)
}

#[when(regex = r#"^(?<player>.+) sells (?<square>[^"]+)$"#)]
fn sells(world: &mut GameWorld, name: String, square: String) -> StepResult {
    must(world, &name, &on_square(Move::Sell, &square)?)
}

#[when(regex = r"^(?<player>.+) does nothing$")]
fn does_nothing(world: &mut GameWorld, name: String) -> StepResult {
    must(world, &name, &Move::Nothing)
}

#[when(regex = r#"^(?<player>.+) offers (?<goods>[^"]+) to (?<partner>.+) for (?<wanted>[^"]+)$"#)]
fn offers(
    world: &mut GameWorld,
    name: String,
    offered: String,
    partner: String,
    wanted: String,
) -> StepResult {
    let action = proposal(world, &offered, &partner, &wanted)?;
    must(world, &name, &action)
}

#[when(regex = r"^(?<player>.+) accepts the trade$")]
fn accepts(world: &mut GameWorld, name: String) -> StepResult {
    must(world, &name, &Move::Accept)
}

#[when(regex = r"^(?<player>.+) declines$")]
fn declines(world: &mut GameWorld, name: String) -> StepResult {
    must(world, &name, &Move::Decline)
}

#[when(regex = r"^(?<player>.+) quits the game$")]
fn quits(world: &mut GameWorld, name: String) -> StepResult {
    must(world, &name, &Move::Quit)
}

#[when(regex = r"^(?<player>.+) tries to roll (?<first>[0-9]+) and (?<second>[0-9]+)$")]
fn tries_to_roll(world: &mut GameWorld, name: String, first: String, second: String) -> StepResult {
    tries(world, &name, &roll(&first, &second)?)
}

#[when(regex = r#"^(?<player>.+) tries to buy (?<square>[^"]+)$"#)]
fn tries_to_buy(world: &mut GameWorld, name: String, square: String) -> StepResult {
    tries(world, &name, &on_square(Move::Buy, &square)?)
}

#[when(regex = r#"^(?<player>.+) tries to develop (?<square>[^"]+)$"#)]
fn tries_to_develop(world: &mut GameWorld, name: String, square: String) -> StepResult {
    tries(world, &name, &on_square(Move::Develop, &square)?)
}

#[when(regex = r#"^(?<player>.+) tries to sell (?<square>[^"]+)$"#)]
fn tries_to_sell(world: &mut GameWorld, name: String, square: String) -> StepResult {
    tries(world, &name, &on_square(Move::Sell, &square)?)
}

#[when(
    regex = r#"^(?<player>.+) tries to offer (?<goods>[^"]+) to (?<partner>.+) for (?<wanted>[^"]+)$"#
)]
fn tries_to_offer(
    world: &mut GameWorld,
    name: String,
    offered: String,
    partner: String,
    wanted: String,
) -> StepResult {
    let action = proposal(world, &offered, &partner, &wanted)?;
    tries(world, &name, &action)
}

#[when(
    regex = r"^(?<player>.+) tries to (?<move>do nothing|accept the trade|decline|quit the game)$"
)]
fn tries_to(world: &mut GameWorld, name: String, deed: String) -> StepResult {
    let action = match deed.as_str() {
        "do nothing" => Move::Nothing,
        "accept the trade" => Move::Accept,
        "decline" => Move::Decline,
        _ => Move::Quit,
    };
    tries(world, &name, &action)
}

/// The players are named, or are "teams of 2 and 3".
#[when(regex = r"^someone tries to begin a planet game with (?<players>.+)$")]
fn tries_to_begin(world: &mut GameWorld, players: String) -> StepResult {
    let named = |text: &str| new_name(text, &[]);
    let players: Result<Vec<Player>, Refusal> = match players.strip_prefix("teams of ") {
        None => split_list(&players)
            .into_iter()
            .map(|text| named(text).map(Player::new))
            .collect(),
        Some(sizes) => {
            let sizes = split_list(sizes)
                .into_iter()
                .map(number::<u8>)
                .collect::<StepResult<Vec<_>>>()?;
            let team = |(size, letter): (u8, char)| {
                let members = (1..=size)
                    .map(|member| named(&format!("{letter}{member}")))
                    .collect::<Result<_, _>>()?;
                Ok(Player {
                    members,
                    ..Player::new(named(&format!("Team {letter}"))?)
                })
            };
            sizes.into_iter().zip('A'..).map(team).collect()
        }
    };
    match players.and_then(|players| Game::new(Position::opening(players, Card::all().collect()))) {
        Ok(game) => {
            world.open(PlanetTable::new(Some(game)));
            world.note(Attempt::Allowed);
        }
        Err(refusal) => {
            Frame::new(format!("The game cannot begin, because {refusal}."))
                .mark(false, "Refused")
                .show();
            world.note(Attempt::Refused(refusal.to_string()));
        }
    }
    Ok(())
}

#[when(regex = r"^a whole planet game is played with seed (?<number>[0-9]+)$")]
fn whole_game(world: &mut GameWorld, seed: String) -> StepResult {
    let table = world.move_at::<PlanetTable>()?;
    table.play_out(number(&seed)?, BoardsDrawn::FewerLater)
}

#[when(regex = r"^a whole planet game is drawn turn by turn with seed (?<number>[0-9]+)$")]
fn whole_game_with_every_board(world: &mut GameWorld, seed: String) -> StepResult {
    let table = world.move_at::<PlanetTable>()?;
    table.play_out(number(&seed)?, BoardsDrawn::EveryTurn)
}

#[when("the planet legend is drawn")]
fn legend(world: &mut GameWorld) -> StepResult {
    pictures::legend(world.table::<PlanetTable>()?.position()?)
        .into_iter()
        .for_each(Frame::show);
    Ok(())
}
