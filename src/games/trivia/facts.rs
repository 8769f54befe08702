//! Trivia's Then sentences.

use cucumber::then;

use super::{
    captions,
    engine::{Category, Place, Rules, Spot},
    table::TriviaTable,
};
use crate::games::{
    words::{counted, number},
    world::{GameWorld, StepResult, mismatch},
};

/// Something that a scenario says about one player.
#[derive(Clone, Copy)]
pub enum Fact<'a> {
    OnPlace(i64),
    InWinningPlace,
    Penalised(bool),
    Coins(u64),
    Asked(Option<&'a str>),
}

pub fn check(table: &TriviaTable, name: &str, fact: Fact) -> StepResult {
    let game = &table.game;
    let player = table.player(name)?;
    let rules = game.rules();
    let spot = (rules == Rules::Classic || player.penalty.is_none()).then_some(player.spot);
    let question = game
        .question()
        .filter(|_| game.players()[game.current()].name == player.name)
        .map(Category::name);
    let holds = match fact {
        Fact::OnPlace(number) => {
            Place::new(number).is_ok_and(|place| spot == Some(Spot::Ring(place)))
        }
        Fact::InWinningPlace => spot == Some(Spot::WinningPlace),
        Fact::Penalised(expected) => player.penalty.is_some() == expected,
        Fact::Coins(expected) => u64::from(player.coins) == expected,
        Fact::Asked(None) => question.is_none(),
        Fact::Asked(Some(expected)) => {
            question.is_some_and(|category| category.eq_ignore_ascii_case(expected))
        }
    };
    if holds {
        return Ok(());
    }
    let found = match fact {
        Fact::Coins(_) => Fact::Coins(player.coins.into()).in_words(rules),
        Fact::Asked(_) => Fact::Asked(question).in_words(rules),
        _ => format!("is {}", captions::whereabouts(rules, player)),
    };
    mismatch(
        table,
        &format!("{name} {}", fact.in_words(rules)),
        &format!("{name} {found}"),
    )
}

impl Fact<'_> {
    fn in_words(self, rules: Rules) -> String {
        match self {
            Self::OnPlace(number) => format!("is on place {number}"),
            Self::InWinningPlace => "is in the winning place".into(),
            Self::Penalised(true) => format!("is in {}", captions::penalty_box(rules)),
            Self::Penalised(false) => format!("is not in {}", captions::penalty_box(rules)),
            Self::Coins(coins) => format!("has {}", counted(coins, "gold coin")),
            Self::Asked(Some(category)) => format!("is asked a {category} question"),
            Self::Asked(None) => "is not asked a question".into(),
        }
    }
}

#[then(regex = r"^(?<player>.+) is on place (?<number>-?[0-9]+)$")]
fn is_on_place(world: &mut GameWorld, name: String, place: String) -> StepResult {
    check(world.table()?, &name, Fact::OnPlace(number(&place)?))
}

#[then(regex = r"^(?<player>.+) is in the winning place$")]
fn is_in_winning_place(world: &mut GameWorld, name: String) -> StepResult {
    check(world.table()?, &name, Fact::InWinningPlace)
}

#[then(regex = r"^(?<player>.+) is in (?:the penalty box|jail)$")]
fn is_penalised(world: &mut GameWorld, name: String) -> StepResult {
    check(world.table()?, &name, Fact::Penalised(true))
}

#[then(regex = r"^(?<player>.+) is not in (?:the penalty box|jail)$")]
fn is_free(world: &mut GameWorld, name: String) -> StepResult {
    check(world.table()?, &name, Fact::Penalised(false))
}

#[then(regex = r"^(?<player>.+) has (?<number>[0-9]+) gold coins?$")]
fn has_coins(world: &mut GameWorld, name: String, coins: String) -> StepResult {
    check(world.table()?, &name, Fact::Coins(number(&coins)?))
}

#[then(regex = r"^(?<player>.+) is asked an? (?<category>[^ ]+) question$")]
fn is_asked(world: &mut GameWorld, name: String, category: String) -> StepResult {
    check(world.table()?, &name, Fact::Asked(Some(&category)))
}

#[then(regex = r"^(?<player>.+) is not asked a question$")]
fn is_not_asked(world: &mut GameWorld, name: String) -> StepResult {
    check(world.table()?, &name, Fact::Asked(None))
}

#[then(regex = r"^place (?<number>-?[0-9]+) has the category (?<category>[^ ]+)$")]
fn place_has_category(world: &mut GameWorld, place: String, expected: String) -> StepResult {
    let found = Place::new(number(&place)?)
        .map_err(|reason| format!("There is no place {place}: {reason}."))?
        .category();
    if found.name().eq_ignore_ascii_case(&expected) {
        return Ok(());
    }
    let fact = |category: &str| format!("place {place} has the category {category}");
    mismatch(world.any_table()?, &fact(&expected), &fact(found.name()))
}

#[then(regex = r"^the game has (?<number>[0-9]+) players?$")]
fn has_players(world: &mut GameWorld, expected: String) -> StepResult {
    let table = world.any_table()?;
    let expected = number::<u64>(&expected)?;
    let found = table.players().len() as u64;
    if found == expected {
        return Ok(());
    }
    let fact = |count| format!("the game has {}", counted(count, "player"));
    mismatch(table, &fact(expected), &fact(found))
}

#[then("the game has started")]
fn has_started(world: &mut GameWorld) -> StepResult {
    check_started(world.table()?, true)
}

#[then("the game has not started")]
fn has_not_started(world: &mut GameWorld) -> StepResult {
    check_started(world.table()?, false)
}

fn check_started(table: &TriviaTable, expected: bool) -> StepResult {
    let fact = |started| {
        if started {
            "the game has started"
        } else {
            "the game has not started"
        }
    };
    if table.game.has_started() == expected {
        Ok(())
    } else {
        mismatch(table, fact(expected), fact(!expected))
    }
}
