//! A game: a position, and the decision that it waits for.

use super::{Debt, Event, Field, Move, Position, Refusal, Seat, Square, Trade};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub(super) position: Position,
    pub(super) phase: Phase,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phase {
    Rolling,
    /// The current player has moved, and chooses the turn's one action.
    Choosing,
    /// The current player sells holdings until the debt is covered.
    Owing(Debt),
    Trading(Trade),
    /// The square was left unbought. It is offered to `seat`, and then to those `behind`.
    Offering {
        square: Square,
        seat: Seat,
        behind: Vec<Seat>,
    },
    Over(Vec<Seat>),
}

impl Game {
    pub fn new(position: Position) -> Result<Self, Refusal> {
        position.validate()?;
        Ok(Self {
            phase: if position.moved {
                Phase::Choosing
            } else {
                Phase::Rolling
            },
            position,
        })
    }

    pub fn position(&self) -> &Position {
        &self.position
    }

    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// Whether the position is the whole story, with no debt or offer open and the game not over.
    pub fn is_at_rest(&self) -> bool {
        matches!(self.phase, Phase::Rolling | Phase::Choosing)
    }

    /// Who has to decide something now.
    pub fn decider(&self) -> Option<Seat> {
        match &self.phase {
            Phase::Rolling | Phase::Choosing | Phase::Owing(_) => Some(self.position.current),
            Phase::Trading(trade) => Some(trade.partner),
            Phase::Offering { seat, .. } => Some(*seat),
            Phase::Over(_) => None,
        }
    }

    pub fn winners(&self) -> &[Seat] {
        match &self.phase {
            Phase::Over(winners) => winners,
            _ => &[],
        }
    }

    /// The free square that the decider could buy now, given the points.
    pub fn for_sale(&self) -> Option<Square> {
        match self.phase {
            Phase::Choosing => {
                Some(self.landed_square()).filter(|square| self.position.is_free(*square))
            }
            Phase::Offering { square, .. } => Some(square),
            _ => None,
        }
    }

    pub(super) fn landed_square(&self) -> Square {
        self.position.players[self.position.current].square
    }

    pub fn play(&mut self, seat: Seat, action: &Move) -> Result<Vec<Event>, Refusal> {
        self.check(seat, action)?;
        let mut play = Play {
            titles: self.title_holders(),
            game: self,
            events: Vec::new(),
        };
        play.apply(seat, action);
        play.announce_titles();
        Ok(play.events)
    }

    fn title_holders(&self) -> [Option<Seat>; 4] {
        Field::ALL.map(|field| self.position.title_holder(field))
    }
}

/// A legal move while it is carried out, with what has happened so far.
pub(super) struct Play<'a> {
    pub game: &'a mut Game,
    pub events: Vec<Event>,
    /// As last announced.
    titles: [Option<Seat>; 4],
}

impl Play<'_> {
    pub fn announce_titles(&mut self) {
        let now = self.game.title_holders();
        for ((field, was), is) in Field::ALL.into_iter().zip(self.titles).zip(now) {
            if was != is {
                self.events
                    .extend(was.map(|seat| Event::TitleLost(seat, field)));
                self.events
                    .extend(is.map(|seat| Event::TitleWon(seat, field)));
            }
        }
        self.titles = now;
    }
}
