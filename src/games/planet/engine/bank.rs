//! The banker: every payment, every change of custodian, and what becomes of a debt.

use super::{
    Account, Debt, Event, Goods, Holding, Phase, Points, Reason, Seat, Square, game::Play,
};

impl Play<'_> {
    /// The payer has the points. `None` is the bank.
    pub fn pay(
        &mut self,
        payer: Option<Seat>,
        payee: Option<Seat>,
        points: Points,
        reason: Reason,
    ) {
        if points == 0 {
            return;
        }
        let players = &mut self.game.position.players;
        let payer = payer.map(|seat| Account {
            seat,
            balance: players[seat].points - points,
        });
        let payee = payee.map(|seat| Account {
            seat,
            balance: players[seat].points + points,
        });
        for account in payer.iter().chain(&payee) {
            players[account.seat].points = account.balance;
        }
        self.events.push(Event::Paid {
            payer,
            payee,
            points,
            reason,
        });
    }

    /// Makes the current player pay: at once, after choosing what to sell, or with all that they have.
    pub fn charge(&mut self, debt: Debt) {
        let position = &self.game.position;
        let seat = position.current;
        if position.players[seat].points >= debt.points {
            self.game.phase = Phase::Choosing;
            return self.pay(Some(seat), debt.creditor, debt.points, debt.reason);
        }
        self.events.push(Event::CannotPay(seat, debt));
        if position.means(seat) >= debt.points {
            self.game.phase = Phase::Owing(debt);
            return;
        }
        for square in position.squares_of(seat).collect::<Vec<_>>() {
            self.sell(seat, square);
        }
        self.retire(seat, debt.creditor, debt.reason);
        self.events.push(Event::WentOut(seat));
        self.end_turn();
    }

    /// Takes a player out of the game, with their points going to `heir`.
    pub fn retire(&mut self, seat: Seat, heir: Option<Seat>, reason: Reason) {
        self.pay(
            Some(seat),
            heir,
            self.game.position.players[seat].points,
            reason,
        );
        self.game.position.players[seat].out = true;
        self.announce_titles();
    }

    pub fn sell(&mut self, seat: Seat, square: Square) {
        self.pay(
            None,
            Some(seat),
            self.game.position.resale(square),
            Reason::Sale(square),
        );
        self.free(square);
    }

    pub fn free(&mut self, square: Square) {
        self.game.position.holdings[square.index()] = None;
        self.events.push(Event::Freed(square));
    }

    /// Developments go with the square.
    pub fn entrust(&mut self, custodian: Seat, square: Square) {
        let level = self.game.position.level(square);
        self.game.position.holdings[square.index()] = Some(Holding { custodian, level });
        self.events.push(Event::TookCustody(custodian, square));
    }

    pub fn hand_over(&mut self, giver: Seat, taker: Seat, goods: &Goods) {
        self.pay(Some(giver), Some(taker), goods.points, Reason::Trade);
        Square::all()
            .filter(|square| goods.squares.contains(square))
            .for_each(|square| self.entrust(taker, square));
    }
}
