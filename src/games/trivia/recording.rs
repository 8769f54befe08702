//! Writes a game as a table of turns, with what came of each.

use super::engine::{Category, Event, Game, Player, Roll, Rules, Spot};
use crate::games::{
    play::gherkin::{self, in_step},
    words::{counted, join_list},
};

#[derive(Default)]
pub struct Recording {
    turns: Vec<Turn>,
}

struct Turn {
    roll: Option<Roll>,
    category: Option<Category>,
    correct: Option<bool>,
    /// As the turn left them.
    player: Player,
}

impl Recording {
    /// How many turns have had a roll or an answer.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    /// Whether the last roll brought a question that is still open.
    pub fn is_mid_turn(&self) -> bool {
        self.turns
            .last()
            .is_some_and(|turn| turn.category.is_some() && turn.correct.is_none())
    }

    pub fn rolled(&mut self, game: &Game, seat: usize, roll: Roll, events: &[Event]) {
        let category = if let Some(Event::Asked(category)) = events.last() {
            Some(*category)
        } else {
            None
        };
        self.turns.push(Turn {
            roll: Some(roll),
            category,
            correct: None,
            player: game.players()[seat].clone(),
        });
    }

    pub fn answered(&mut self, game: &Game, seat: usize, category: Category, correct: bool) {
        let roll = if self.is_mid_turn() {
            self.turns.pop().and_then(|turn| turn.roll)
        } else {
            None
        };
        let player = game.players()[seat].clone();
        self.turns.push(Turn {
            roll,
            category: Some(category),
            correct: Some(correct),
            player,
        });
    }

    pub fn feature(&self, game: &Game) -> String {
        let (title, kind, coins, penalised) = match game.rules() {
            Rules::Standard => ("Trivia", "trivia", "coins", "penalty box"),
            Rules::Classic => ("Classic Trivia", "classic trivia", "points", "jailed"),
        };
        let names: Vec<String> = game
            .players()
            .iter()
            .map(|player| in_step(&player.name))
            .collect();
        // A list cannot hold a name with a comma in it.
        let (mut steps, mut actions) =
            if names.is_empty() || names.iter().any(|name| name.contains(',')) {
                let joins = names
                    .iter()
                    .map(|name| format!("{name} joins the game"))
                    .collect();
                (
                    gherkin::steps("Given", [format!("a new {kind} game")]),
                    joins,
                )
            } else {
                (
                    gherkin::steps(
                        "Given",
                        [format!("a {kind} game with {}", join_list(&names))],
                    ),
                    Vec::new(),
                )
            };
        if !self.turns.is_empty() {
            let header = [
                "turn", "player", "roll", "category", "answer", "place", coins, penalised,
            ];
            let turns = self
                .turns
                .iter()
                .zip(1..)
                .map(|(turn, number)| turn.row(number, game.rules()));
            let rows: Vec<_> = [header.map(String::from).into()]
                .into_iter()
                .chain(turns)
                .collect();
            actions.push(format!(
                "these turns are played:\n{}",
                gherkin::table(&rows).trim_end()
            ));
        }
        let (scenario, facts) = outcome(game, self.turns.len(), &names);
        steps += &(gherkin::steps("When", actions) + &gherkin::steps("Then", facts));
        gherkin::feature(title, &scenario, &steps)
    }
}

/// The scenario's title, and its closing facts.
fn outcome(game: &Game, turns: usize, names: &[String]) -> (String, Vec<String>) {
    let turns = counted(turns as u64, "turn");
    if !game.has_started() {
        let players = format!("the game has {}", counted(names.len() as u64, "player"));
        return (
            "The game is left before it begins".into(),
            vec![players, "the game has not started".into()],
        );
    }
    let current = &names[game.current()];
    if let Some(winner) = game.winner() {
        return (
            format!("{} wins after {turns}", winner.name),
            vec![format!("{current} wins the game")],
        );
    }
    let waiting = game
        .players()
        .iter()
        .zip(names)
        .filter(|(player, _)| is_in_winning_place(player));
    let facts = waiting.map(|(_, name)| format!("{name} is in the winning place"));
    let facts = facts.chain([format!("it is {current}'s turn"), "nobody has won".into()]);
    (format!("The game is left after {turns}"), facts.collect())
}

fn is_in_winning_place(player: &Player) -> bool {
    player.spot == Spot::WinningPlace && player.penalty.is_none()
}

impl Turn {
    fn row(&self, number: usize, rules: Rules) -> Vec<String> {
        let player = &self.player;
        let place = match player.spot {
            Spot::Ring(place) if rules == Rules::Classic || player.penalty.is_none() => {
                place.number().to_string()
            }
            _ => String::new(),
        };
        vec![
            number.to_string(),
            in_step(&player.name),
            self.roll
                .map(|roll| roll.face().to_string())
                .unwrap_or_default(),
            self.category.map_or("", Category::name).into(),
            self.correct
                .map_or("", |correct| if correct { "correct" } else { "incorrect" })
                .into(),
            place,
            player.coins.to_string(),
            if player.penalty.is_some() {
                "yes"
            } else {
                "no"
            }
            .into(),
        ]
    }
}
