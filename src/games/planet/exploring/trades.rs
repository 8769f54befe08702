//! The trades worth offering.

use std::fmt::Display;

use rulebook::Move;

use crate::games::{
    exploring::sentence,
    planet::{
        captions,
        engine::{Position, Seat, Square},
    },
    words::join_list,
};

/// Collects one player's offers to one partner.
struct Offers<'a> {
    moves: &'a mut Vec<Move>,
    position: &'a Position,
    seat: Seat,
    partner: Seat,
}

pub fn add(moves: &mut Vec<Move>, position: &Position, seat: Seat) {
    for partner in 0..position.players.len() {
        let mut offers = Offers {
            moves,
            position,
            seat,
            partner,
        };
        offers.add_gifts();
        if offers.has_a_real_partner() {
            offers.add_sales();
            offers.add_bundles();
        }
    }
}

impl Offers<'_> {
    fn has_a_real_partner(&self) -> bool {
        self.partner != self.seat && !self.position.players[self.partner].out
    }

    fn offer(&mut self, offered: impl Display, wanted: impl Display, weight: u32) {
        let name = self.position.name(self.seat);
        let partner = self.position.name(self.partner);
        let sentence = sentence!("{name} tries to offer {offered} to {partner} for {wanted}");
        let weight = if self.has_a_real_partner() { weight } else { 1 };
        self.moves
            .push(Move::when("trading", sentence).weight(weight));
    }

    /// The turn's number picks the squares, so that a long game trades them all and no list grows long.
    fn square_of(&self, seat: Seat, skip: usize) -> Option<&'static str> {
        let count = self.position.squares_of(seat).count();
        let index = (self.position.turn as usize + skip).checked_rem(count)?;
        self.position.squares_of(seat).nth(index).map(Square::name)
    }

    fn two_squares_of(&self, seat: Seat) -> Option<String> {
        let first = self.square_of(seat, 0)?;
        let second = self.square_of(seat, 1)?;
        (first != second).then(|| sentence!("{first} and {second}"))
    }

    /// All of a player's squares, if there are more than two.
    fn many_squares_of(&self, seat: Seat) -> Option<String> {
        let has_many = self.position.squares_of(seat).count() > 2;
        has_many.then(|| join_list(self.position.squares_of(seat)))
    }

    fn add_gifts(&mut self) {
        self.offer("10 points", "nothing", 2);
        if let Some(own) = self.square_of(self.seat, 0) {
            self.offer(own, "nothing", 15);
            self.offer("nothing", own, 2);
        }
    }

    /// One square, for a usual price, for all that the buyer has, and for one point more.
    fn add_sales(&mut self) {
        if let Some(own) = self.square_of(self.seat, 0) {
            let purse = self.position.players[self.partner].points;
            for points in [100, purse, purse + 1] {
                self.offer(own, captions::points(points), 15);
            }
        }
        if let Some(theirs) = self.square_of(self.partner, 0) {
            self.offer("nothing", theirs, 15);
            self.offer(theirs, "nothing", 2);
            let purse = self.position.players[self.seat].points;
            for points in [100, purse, purse + 1] {
                self.offer(captions::points(points), theirs, 15);
            }
        }
    }

    fn add_bundles(&mut self) {
        let own = self.square_of(self.seat, 0);
        let theirs = self.square_of(self.partner, 0);
        if let Some(many) = self.many_squares_of(self.seat) {
            self.offer(many, theirs.unwrap_or("1 point"), 15);
        }
        if let Some(many) = self.many_squares_of(self.partner) {
            self.offer(own.unwrap_or("1 point"), many, 15);
        }
        if let (Some(own), Some(theirs)) = (own, theirs) {
            self.offer(own, theirs, 30);
            let offered = format_args!("{own} and 50 points");
            self.offer(offered, format_args!("{theirs} and 20 points"), 25);
        }
        if let Some(two) = self.two_squares_of(self.seat) {
            self.offer(two, theirs.unwrap_or("1 point"), 25);
        }
        if let Some(two) = self.two_squares_of(self.partner) {
            self.offer(own.unwrap_or("1 point"), two, 25);
        }
    }
}
