//! Simple ways to play, for the whole games in the book and for the simulation. `play` never uses them.

use super::engine::{Field, Game, Goods, Move, Phase, Points, Position, Seat, Square, Trade};
use crate::games::dice::Dice;

/// Buys and develops while that leaves `reserve` points, and trades towards whole fields.
#[derive(Clone, Copy, Debug)]
pub struct Strategy {
    reserve: Points,
}

impl Strategy {
    pub const BOLD: Self = Self { reserve: 0 };
    pub const CAREFUL: Self = Self { reserve: 300 };

    /// One for each seat, by the toss of a coin.
    pub fn deal(game: &Game, dice: &mut Dice) -> Vec<Self> {
        game.position()
            .players
            .iter()
            .map(|_| {
                if dice.below(2) == 0 {
                    Self::BOLD
                } else {
                    Self::CAREFUL
                }
            })
            .collect()
    }

    pub fn choose(self, game: &Game, seat: Seat, dice: &mut Dice) -> Move {
        let position = game.position();
        let spare = position.players[seat].points.saturating_sub(self.reserve);
        let purchase = game
            .for_sale()
            .filter(|square| square.price() <= spare)
            .map(Move::Buy);
        match game.phase() {
            Phase::Rolling => Move::Roll(dice.roll_two()),
            Phase::Owing(_) => position
                .squares_of(seat)
                .min_by_key(|square| position.rent(*square))
                .map_or(Move::Quit, Move::Sell),
            Phase::Offering { .. } => purchase.unwrap_or(Move::Decline),
            Phase::Trading(trade) if !trade.offered.squares.is_empty() || dice.below(2) == 0 => {
                Move::Accept
            }
            Phase::Trading(_) => Move::Decline,
            Phase::Choosing | Phase::Over(_) => purchase
                .or_else(|| development(game, seat, spare))
                // Not every time, so that a player who was turned down gives up.
                .or_else(|| trade(position, seat, spare).filter(|_| dice.below(2) == 0))
                .unwrap_or(Move::Nothing),
        }
    }
}

/// The least developed square that can be developed.
fn development(game: &Game, seat: Seat, spare: Points) -> Option<Move> {
    let position = game.position();
    let affordable = |square: &Square| {
        position
            .next_development(*square)
            .is_some_and(|(_, cost)| cost <= spare)
    };
    let squares = game
        .open_squares(seat, Move::Develop)
        .into_iter()
        .filter(affordable);
    squares
        .min_by_key(|square| position.level(*square).developments())
        .map(Move::Develop)
}

/// Asks for a square of a field in which nobody holds more than `seat`. It offers a square that does the same
/// for the partner, or else twice the price.
fn trade(position: &Position, seat: Seat, spare: Points) -> Option<Move> {
    let leads = |seat: Seat, field: Field| {
        let held = position.held_in(seat, field);
        held > 0
            && position
                .active()
                .all(|other| position.held_in(other, field) <= held)
    };
    let sought = |taker: Seat, giver: Seat| {
        position
            .squares_of(giver)
            .filter(move |square| square.field().is_some_and(|field| leads(taker, field)))
    };
    position.others().find_map(|partner| {
        let wanted = sought(seat, partner).next()?;
        let offered = match sought(partner, seat).find(|square| square.field() != wanted.field()) {
            Some(square) => Goods {
                squares: vec![square],
                points: 0,
            },
            None => Goods {
                squares: Vec::new(),
                points: 2 * wanted.price(),
            },
        };
        let wanted = Goods {
            squares: vec![wanted],
            points: 0,
        };
        (offered.points <= spare).then_some(Move::Propose(Trade {
            partner,
            offered,
            wanted,
        }))
    })
}
