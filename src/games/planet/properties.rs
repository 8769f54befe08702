//! What holds for every game.

use chrono::DateTime;
use proptest::{
    prelude::{any, prop, prop_assert, prop_assert_eq, proptest},
    test_runner::{Config, RngSeed},
};

use super::{
    captions,
    engine::{Event, Game, Goods, Move, Phase, Seat, Square, Trade},
    save_format,
    simulation::deal,
    strategy::Strategy,
};
use crate::games::dice::Dice;

/// The raw material of one move.
type Whim = [u8; 4];

/// Mostly a sensible move, so that games get far, and otherwise anything by anyone.
fn next_move(game: &Game, dice: &mut Dice, [kind, who, first, second]: Whim) -> (Seat, Move) {
    let square = |number: u8| Square::START.ahead(number.into());
    let goods = |number: u8| Goods {
        squares: vec![square(number); (number % 3).into()],
        points: (number / 2).into(),
    };
    let seat = game
        .decider()
        .filter(|_| who % 4 > 0)
        .unwrap_or(usize::from(who / 4 % 5));
    let action = match kind % 32 {
        0 => Move::Roll([first % 8, second % 8]),
        1 => Move::Buy(square(first)),
        2 => Move::Develop(square(first)),
        3 | 4 => Move::Sell(square(first)),
        5 => Move::Nothing,
        6 | 7 => Move::Propose(Trade {
            partner: (who % 5).into(),
            offered: goods(first),
            wanted: goods(second),
        }),
        8 => Move::Accept,
        9 => Move::Decline,
        10 if first < 16 => Move::Quit,
        _ => {
            return game.decider().map_or((0, Move::Nothing), |seat| {
                (seat, Strategy::BOLD.choose(game, seat, dice))
            });
        }
    };
    (seat, action)
}

fn whims() -> impl proptest::strategy::Strategy<Value = Vec<Whim>> {
    prop::collection::vec(any::<Whim>(), 0..700)
}

fn balances(game: &Game) -> Vec<u64> {
    game.position()
        .players
        .iter()
        .map(|player| player.points)
        .collect()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_change_of_points_is_an_announced_payment(players in 2..=4_usize, seed: u64, whims in whims()) {
        let (mut game, mut dice) = deal(players, seed);
        let mut ledger = balances(&game);
        for whim in whims {
            let (seat, action) = next_move(&game, &mut dice, whim);
            for event in game.play(seat, &action).unwrap_or_default() {
                let Event::Paid { payer, payee, points, .. } = event else { continue };
                payer.inspect(|payer| ledger[payer.seat] -= points);
                payee.inspect(|payee| ledger[payee.seat] += points);
                let announcement = captions::sentence(game.position(), &event).unwrap();
                for account in payer.iter().chain(&payee) {
                    let balance = format!("{} now has {}", game.position().name(account.seat), ledger[account.seat]);
                    prop_assert!(announcement.contains(&balance), "{announcement}");
                }
            }
            prop_assert_eq!(&ledger, &balances(&game));
        }
    }

    #[test]
    fn a_refusal_changes_nothing(players in 2..=4_usize, seed: u64, whims in whims()) {
        let (mut game, mut dice) = deal(players, seed);
        for whim in whims {
            let (before, (seat, action)) = (game.clone(), next_move(&game, &mut dice, whim));
            if game.play(seat, &action).is_err() {
                prop_assert_eq!(&game, &before);
            }
        }
    }

    #[test]
    fn a_debtor_always_has_something_to_sell(players in 2..=4_usize, seed: u64, whims in whims()) {
        let (mut game, mut dice) = deal(players, seed);
        for whim in whims {
            let (seat, action) = next_move(&game, &mut dice, whim);
            _ = game.play(seat, &action);
            if let Phase::Owing(debt) = game.phase() {
                let debtor = game.position().current;
                prop_assert!(game.position().means(debtor) >= debt.points);
                prop_assert!(!game.open_squares(debtor, Move::Sell).is_empty());
            }
        }
    }

    #[test]
    fn resuming_a_save_at_any_turn_equals_playing_on(players in 2..=4_usize, seed: u64, whims in whims()) {
        let ((mut straight, mut dice), (mut resumed, mut resumed_dice)) = (deal(players, seed), deal(players, seed));
        for whim in whims {
            if resumed.is_at_rest() {
                let json = save_format::write(resumed.position(), &resumed_dice, DateTime::default()).unwrap();
                let save = save_format::read(json.as_bytes()).unwrap();
                (resumed, resumed_dice) = (save.game, save.dice);
            }
            let (seat, action) = next_move(&straight, &mut dice, whim);
            let (resumed_seat, resumed_action) = next_move(&resumed, &mut resumed_dice, whim);
            prop_assert_eq!(straight.play(seat, &action), resumed.play(resumed_seat, &resumed_action));
            prop_assert_eq!(&straight, &resumed);
        }
    }
}
