//! What a legal move does, and how one turn leads to the next.

use std::cmp::Reverse;

use super::{
    Debt, Effect, Ending, Event, Holding, Kind, Move, Phase, Reason, SQUARES, START_REWARD, Seat,
    Square, game::Play,
};

impl Play<'_> {
    pub fn apply(&mut self, seat: Seat, action: &Move) {
        match action {
            Move::Roll(dice) => self.roll(seat, *dice),
            Move::Buy(square) => {
                self.pay(Some(seat), None, square.price(), Reason::Purchase(*square));
                self.entrust(seat, *square);
                self.end_turn();
            }
            Move::Develop(square) => self.develop(seat, *square),
            Move::Sell(square) => {
                self.sell(seat, *square);
                self.announce_titles();
                if let Phase::Owing(debt) = self.game.phase {
                    self.charge(debt);
                }
            }
            Move::Nothing => {
                self.events.push(Event::DidNothing(seat));
                self.offer_landed_square();
            }
            Move::Propose(trade) => {
                self.events.push(Event::Proposed(seat, trade.clone()));
                self.game.phase = Phase::Trading(trade.clone());
            }
            Move::Accept => self.accept(seat),
            Move::Decline => {
                self.events.push(Event::Declined(seat));
                if let Phase::Offering { square, behind, .. } =
                    std::mem::replace(&mut self.game.phase, Phase::Choosing)
                {
                    self.offer(square, &behind);
                }
            }
            Move::Quit => self.quit(seat),
        }
    }

    fn roll(&mut self, seat: Seat, dice: [u8; 2]) {
        let player = &mut self.game.position.players[seat];
        self.events.push(Event::Rolled {
            seat,
            roller: player.roller().clone(),
            dice,
        });
        if !player.members.is_empty() {
            player.members.rotate_left(1);
        }
        self.game.position.moved = true;
        self.game.phase = Phase::Choosing;
        self.advance(seat, usize::from(dice[0] + dice[1]));
    }

    fn advance(&mut self, seat: Seat, steps: usize) {
        let player = &mut self.game.position.players[seat];
        let from = player.square;
        let square = player.square.ahead(steps);
        player.square = square;
        self.events.push(Event::Moved { seat, from, steps });
        if from.index() + steps >= SQUARES {
            player.laps = player.laps.saturating_add(1);
            self.pay(None, Some(seat), START_REWARD, Reason::ReachingStart);
        }
        let holding = self.game.position.holding(square);
        self.events.push(Event::Landed {
            seat,
            square,
            holding,
        });
        if *square.kind() == Kind::Chance {
            self.draw_card(seat, square);
        } else if let Some(Holding { custodian, .. }) =
            holding.filter(|holding| holding.custodian != seat)
        {
            let points = self.game.position.rent(square);
            self.charge(Debt {
                creditor: Some(custodian),
                points,
                reason: Reason::Rent(square),
            });
        }
    }

    fn draw_card(&mut self, seat: Seat, square: Square) {
        let position = &mut self.game.position;
        let card = position.deck[0];
        position.deck.rotate_left(1);
        self.events.push(Event::Drew(seat, card));
        let points = match card.effect() {
            Effect::Collect(points) => {
                return self.pay(None, Some(seat), points, Reason::Card(card));
            }
            Effect::GoToStart => return self.advance(seat, SQUARES - square.index()),
            Effect::Pay(points) => points,
            Effect::PayForEachSquare(points) => points * position.squares_of(seat).count() as u64,
            Effect::PayForEachDevelopment(points) => points * position.developments_of(seat),
        };
        self.charge(Debt {
            creditor: None,
            points,
            reason: Reason::Card(card),
        });
    }

    fn develop(&mut self, custodian: Seat, square: Square) {
        if let Some((level, cost)) = self.game.position.next_development(square) {
            self.pay(
                Some(custodian),
                None,
                cost,
                Reason::Development(square, level),
            );
            self.game.position.holdings[square.index()] = Some(Holding { custodian, level });
        }
        self.end_turn();
    }

    fn accept(&mut self, partner: Seat) {
        if let Phase::Trading(trade) = self.game.phase.clone() {
            let proposer = self.game.position.current;
            self.events.push(Event::Accepted(partner));
            self.hand_over(proposer, partner, &trade.offered);
            self.hand_over(partner, proposer, &trade.wanted);
            self.announce_titles();
        }
        self.offer_landed_square();
    }

    fn quit(&mut self, seat: Seat) {
        let left_unbought = self.game.for_sale().is_some();
        self.events.push(Event::Quit(seat));
        for square in self.game.position.squares_of(seat).collect::<Vec<_>>() {
            self.free(square);
        }
        self.retire(seat, None, Reason::Quitting);
        let is_decided = self.game.position.active().count() == 1;
        match seat == self.game.position.current {
            true if left_unbought && !is_decided => self.offer_landed_square(),
            false if !is_decided => {}
            _ => self.end_turn(),
        }
    }

    /// Ends the turn, by way of an offer to the others if the landed square is still free.
    fn offer_landed_square(&mut self) {
        let position = &self.game.position;
        let square = self.game.landed_square();
        let Some(field) = square.field().filter(|_| position.is_free(square)) else {
            return self.end_turn();
        };
        let mut queue: Vec<Seat> = position.others().collect();
        // The sort is stable, so equals stay in the order of play.
        queue.sort_by_key(|seat| {
            Reverse((
                position.held_in(*seat, field) > 0,
                position.players[*seat].points,
            ))
        });
        self.offer(square, &queue);
    }

    fn offer(&mut self, square: Square, queue: &[Seat]) {
        for (index, &seat) in queue.iter().enumerate() {
            if self.game.position.means(seat) >= square.price() {
                self.events.push(Event::Offered(seat, square));
                self.game.phase = Phase::Offering {
                    square,
                    seat,
                    behind: queue[index + 1..].to_vec(),
                };
                return;
            }
            self.events.push(Event::PassedOver(seat, square));
        }
        self.events.push(Event::StayedFree(square));
        self.end_turn();
    }

    pub fn end_turn(&mut self) {
        self.announce_titles();
        let position = &mut self.game.position;
        if position.active().count() == 1 {
            return self.end_game(Ending::LastStanding);
        }
        if position.is_fully_developed() {
            return self.end_game(Ending::FullyDeveloped);
        }
        let rounds = position
            .active()
            .map(|seat| position.players[seat].laps)
            .min()
            .unwrap_or(0);
        if rounds > position.rounds {
            position.rounds = rounds;
            self.events.push(Event::RoundCompleted(rounds));
        }
        let next = position.others().next();
        position.current = next.unwrap_or(position.current);
        position.moved = false;
        position.turn = position.turn.saturating_add(1);
        self.game.phase = Phase::Rolling;
    }

    fn end_game(&mut self, ending: Ending) {
        let ranking = self.game.position.ranking();
        let winners: Vec<Seat> = ranking
            .into_iter()
            .filter(|(rank, _)| *rank == 1)
            .map(|(_, seat)| seat)
            .collect();
        self.events.push(Event::Ended(ending, winners.clone()));
        self.game.phase = Phase::Over(winners);
    }
}
