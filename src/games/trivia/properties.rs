//! What holds for every game, and agreement with games played elsewhere.

use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};

use super::{
    engine::{Game, Refusal, Roll, Rules, Spot},
    table::TriviaTable,
};
use crate::games::dice::Dice;

const NAMES: [&str; 8] = ["Al", "Bertha", "Chet", "Pat", "Sue", "Joe", "AL", " "];

/// A kind of action, a seat (or name), and a face (or answer).
type Move = (u8, usize, i64);

fn apply(game: &mut Game, (kind, who, value): Move) -> Result<(), Refusal> {
    // Most moves are by the current player, so that games get far.
    let seat = if kind % 4 == 3 { who } else { game.current() };
    match kind {
        0 => game.join(NAMES[who]),
        1 => game.leave(who),
        2..10 => game.roll(seat, Roll::new(value)?).map(drop),
        _ => game.answer(seat, value > 1).map(drop),
    }
}

fn game_of(rules: Rules, players: usize) -> TriviaTable {
    let mut table = TriviaTable::new(rules);
    NAMES[..players]
        .iter()
        .for_each(|name| table.game.join(name).unwrap());
    table
}

fn rules() -> impl Strategy<Value = Rules> {
    prop_oneof![Just(Rules::Standard), Just(Rules::Classic)]
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    prop::collection::vec((0..18_u8, 0..8_usize, 0..8_i64), 0..400)
}

proptest! {
    #![proptest_config(Config { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_refusal_changes_nothing(rules in rules(), players in 0..=6_usize, moves in moves()) {
        let mut game = game_of(rules, players).game;
        for action in moves {
            let before = game.clone();
            if apply(&mut game, action).is_err() {
                prop_assert_eq!(&game, &before);
            }
        }
    }

    #[test]
    fn coins_never_fall_and_never_pass_six(rules in rules(), players in 1..=6_usize, moves in moves()) {
        let mut game = game_of(rules, players).game;
        for action in moves {
            let before = game.clone();
            _ = apply(&mut game, action);
            for (was, now) in before.players().iter().zip(game.players()) {
                prop_assert!((was.coins..=6).contains(&now.coins));
            }
        }
    }

    #[test]
    fn a_seed_gives_one_game(rules in rules(), players in 2..=6_usize, seed: u64) {
        let [first, second] = [(); 2].map(|()| {
            let mut table = game_of(rules, players);
            table.play_out(seed).unwrap();
            (table.turns(), table.game)
        });
        prop_assert_eq!(first.1.winner().map(|player| player.coins), Some(6));
        prop_assert_eq!(first, second);
    }
}

#[test]
fn seed_42_is_pinned() {
    let mut dice = Dice::seeded(42);
    assert_eq!(
        [(); 12].map(|()| dice.roll()),
        [4, 6, 2, 3, 5, 2, 1, 1, 1, 4, 2, 3]
    );
    let mut table = game_of(Rules::Standard, 3);
    table.play_out(42).unwrap();
    let coins: Vec<_> = table
        .game
        .players()
        .iter()
        .map(|player| player.coins)
        .collect();
    assert_eq!(
        (
            table.turns(),
            table.game.winner().unwrap().name.as_str(),
            coins
        ),
        (33, "Chet", vec![3, 6, 6])
    );
}

#[test]
#[ignore = "reads outside data from ../shared"]
fn the_classic_engine_agrees_with_the_reference_games() {
    let csv = std::fs::read_to_string("../shared/data/classic-games.csv").unwrap();
    let mut game = Game::new(Rules::Classic);
    let mut turns = 0;
    for line in csv.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        let number = |column: usize| cells[column].parse::<usize>().unwrap();
        if number(2) == 1 {
            game = game_of(Rules::Classic, number(1)).game;
        }
        let seat = number(3) - 1;
        game.roll(seat, Roll::new(number(4) as i64).unwrap())
            .expect(line);
        let category = game.question().expect(line).name();
        game.answer(seat, cells[5] == "correct").expect(line);
        let player = &game.players()[seat];
        let Spot::Ring(place) = player.spot else {
            panic!("off the ring: {line}")
        };
        let jailed = player.penalty.is_some();
        let won = game.winner().is_some();
        assert_eq!(
            format!(
                "{category},{},{},{jailed},{won}",
                place.number(),
                player.coins
            ),
            cells[6..].join(","),
            "{line}"
        );
        turns += 1;
    }
    assert_eq!(turns, 2491);
}
