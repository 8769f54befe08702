//! Plays thousands of seeded games, to show that the board's prices make a fair game that ends.

use rayon::prelude::*;

use super::{
    engine::{Card, Game, Player, Position},
    strategy::Strategy,
};
use crate::games::{dice::Dice, name::Name};

const TURN_LIMIT: u32 = 2000;

/// A new game, as `play` would deal it from this seed.
pub fn deal(players: usize, seed: u64) -> (Game, Dice) {
    let mut dice = Dice::seeded(seed);
    let names = ["Ann", "Ben", "Cleo", "Dev"][..players].iter();
    let players = names
        .map(|name| Player::new(Name::new(name).unwrap()))
        .collect();
    (
        Game::new(Position::opening(players, dice.shuffled(Card::all()))).unwrap(),
        dice,
    )
}

fn play_out(players: usize, seed: u64) -> Game {
    let (mut game, mut dice) = deal(players, seed);
    let strategies = Strategy::deal(&game, &mut dice);
    while let Some(seat) = game.decider() {
        assert!(
            game.position().turn < TURN_LIMIT,
            "seed {seed} with {players} players does not end"
        );
        game.play(seat, &strategies[seat].choose(&game, seat, &mut dice))
            .unwrap();
    }
    game
}

/// Prints a row of figures, and fails if games drag or a seat's share of the wins is `tolerance` from even.
fn simulate(players: usize, games: usize, tolerance: f64) {
    let results: Vec<Game> = (0..games as u64)
        .into_par_iter()
        .map(|seed| play_out(players, seed))
        .collect();
    let percent = |test: &dyn Fn(&Game) -> bool| {
        100.0 * results.iter().filter(|game| test(game)).count() as f64 / games as f64
    };
    let mut turns: Vec<u32> = results.iter().map(|game| game.position().turn).collect();
    turns.sort_unstable();
    let median = turns[games / 2];
    let ninth_decile = turns[games * 9 / 10];
    let longest = turns[games - 1];
    let developed = percent(&|game| game.position().is_fully_developed());
    let wins: Vec<f64> = (0..players)
        .map(|seat| percent(&|game| game.winners().contains(&seat)))
        .collect();
    println!(
        "{players} players, {games} games: turns median {median}, 90% within {ninth_decile}, longest {longest}; \
         fully developed {developed:.1}%; wins by seat {wins:.1?}"
    );
    assert!(
        (20..=45).contains(&(median / players as u32)),
        "the median game has {median} turns"
    );
    assert!(
        wins.iter()
            .all(|share| (share - 100.0 / players as f64).abs() < tolerance),
        "{wins:?}"
    );
}

#[test]
fn games_end_in_good_time_and_every_seat_can_win() {
    (2..=4).for_each(|players| simulate(players, 150, 12.0));
}

#[test]
#[ignore = "plays 12,000 games, for the figures in docs/playing.md"]
fn the_board_in_figures() {
    (2..=4).for_each(|players| simulate(players, 4000, 4.0));
}
