//! Which moves are allowed. The options that a player is shown come from the same checks.

use super::{Game, Goods, Move, Phase, Points, Refusal, Seat, Square, Trade};

impl Game {
    pub fn allows(&self, seat: Seat, action: &Move) -> bool {
        self.check(seat, action).is_ok()
    }

    /// The squares on which `seat` could make a move such as [`Move::Develop`] now.
    pub fn open_squares(&self, seat: Seat, action: fn(Square) -> Move) -> Vec<Square> {
        Square::all()
            .filter(|square| self.allows(seat, &action(*square)))
            .collect()
    }

    /// Those with whom the current player could trade now: one of the two must hold a square.
    pub fn trading_partners(&self) -> Vec<Seat> {
        let holds_any = |seat| self.position.squares_of(seat).next().is_some();
        let can_trade = |other: &Seat| holds_any(self.position.current) || holds_any(*other);
        self.position
            .others()
            .filter(|_| self.phase == Phase::Choosing)
            .filter(can_trade)
            .collect()
    }

    pub fn check(&self, seat: Seat, action: &Move) -> Result<(), Refusal> {
        let decider = self.decider().ok_or(Refusal::Over)?;
        if !self.position.is_active(seat) {
            return Err(Refusal::NoSuchPlayer);
        }
        if *action == Move::Quit && self.is_at_rest() {
            return Ok(());
        }
        if seat != decider {
            return Err(Refusal::OutOfTurn(self.position.name(decider).clone()));
        }
        match (&self.phase, action) {
            (Phase::Rolling, Move::Roll(dice))
                if dice.iter().all(|face| (1..=6).contains(face)) =>
            {
                Ok(())
            }
            (Phase::Rolling, Move::Roll(_)) => Err(Refusal::NoSuchFace),
            (Phase::Rolling, _) => Err(Refusal::MustRoll),
            (Phase::Owing(_), Move::Sell(square)) => self.check_held(seat, *square),
            (Phase::Owing(_), _) => Err(Refusal::InDebt),
            (Phase::Choosing | Phase::Offering { .. }, Move::Buy(square)) => {
                self.check_purchase(seat, *square)
            }
            (Phase::Choosing | Phase::Offering { .. }, Move::Sell(square)) => {
                self.check_sale(seat, *square)
            }
            (Phase::Choosing, Move::Develop(square)) => self.check_development(seat, *square),
            (Phase::Choosing, Move::Propose(trade)) => self.check_trade(seat, trade),
            (Phase::Choosing, Move::Roll(_)) => Err(Refusal::AlreadyRolled),
            (Phase::Choosing, Move::Nothing)
            | (Phase::Trading(_), Move::Accept | Move::Decline)
            | (Phase::Offering { .. }, Move::Decline) => Ok(()),
            (Phase::Choosing, _) | (_, Move::Accept) => Err(Refusal::NoOffer),
            _ => Err(Refusal::OfferWaiting),
        }
    }

    fn check_purchase(&self, seat: Seat, square: Square) -> Result<(), Refusal> {
        if self.for_sale() != Some(square) {
            return Err(Refusal::NotForSale(square));
        }
        self.check_points(seat, square.price())
    }

    fn check_sale(&self, seat: Seat, square: Square) -> Result<(), Refusal> {
        self.check_held(seat, square)?;
        let price = self.for_sale().map_or(0, Square::price);
        if price <= self.position.players[seat].points {
            Err(Refusal::NoNeedToSell)
        } else if price > self.position.means(seat) {
            Err(Refusal::CannotAfford(
                self.position.name(seat).clone(),
                price,
            ))
        } else {
            Ok(())
        }
    }

    fn check_development(&self, seat: Seat, square: Square) -> Result<(), Refusal> {
        let name = || self.position.name(seat).clone();
        self.check_held(seat, square)?;
        if let Some(field) = square.field() {
            if !self.position.holds_all(seat, field) {
                return Err(Refusal::FieldIncomplete(name(), field));
            }
            if self.landed_square().field() != Some(field) {
                return Err(Refusal::NotInField(name(), field));
            }
        }
        let (_, cost) = self
            .position
            .next_development(square)
            .ok_or(Refusal::FullyDeveloped(square))?;
        self.check_points(seat, cost)
    }

    fn check_trade(&self, seat: Seat, trade: &Trade) -> Result<(), Refusal> {
        if trade.partner == seat || !self.position.is_active(trade.partner) {
            return Err(Refusal::NoPartner);
        }
        if trade.offered.squares.is_empty() && trade.wanted.squares.is_empty() {
            return Err(Refusal::NoSquareTraded);
        }
        self.check_goods(seat, &trade.offered)?;
        self.check_goods(trade.partner, &trade.wanted)
    }

    /// Whether `seat` has these to give.
    pub fn check_goods(&self, seat: Seat, goods: &Goods) -> Result<(), Refusal> {
        goods
            .squares
            .iter()
            .try_for_each(|square| self.check_held(seat, *square))?;
        self.check_points(seat, goods.points)
    }

    fn check_held(&self, seat: Seat, square: Square) -> Result<(), Refusal> {
        let held = self.position.holds(seat, square);
        held.then_some(())
            .ok_or_else(|| Refusal::NotHeld(self.position.name(seat).clone(), square))
    }

    fn check_points(&self, seat: Seat, points: Points) -> Result<(), Refusal> {
        let player = &self.position.players[seat];
        (player.points >= points)
            .then_some(())
            .ok_or_else(|| Refusal::CannotAfford(player.name.clone(), points))
    }
}
