//! The prompts that draw up a trade.

use super::{Desk, narration, refused};
use crate::games::{
    planet::{
        engine::{Game, Goods, Seat, Trade},
        phrases,
    },
    words::join_list,
};

#[derive(Clone, Debug)]
pub enum Trading {
    Partner,
    Offered(Seat),
    Wanted(Seat, Goods),
}

pub enum Draft {
    Unfinished(Trading),
    Finished(Trade),
}

impl Trading {
    pub(super) fn begin(game: &Game, desk: &mut Desk) -> Self {
        match game.trading_partners()[..] {
            [partner] => Self::with(game, partner, desk),
            _ => Self::Partner,
        }
    }

    fn with(game: &Game, partner: Seat, desk: &mut Desk) -> Self {
        let position = game.position();
        [position.current, partner]
            .into_iter()
            .for_each(|seat| narration::holdings(position, seat, desk));
        desk.say("Name squares and points with commas between, such as: Wind Farm, 100");
        Self::Offered(partner)
    }

    pub fn prompt(&self, game: &Game) -> String {
        let position = game.position();
        match self {
            Self::Partner => {
                let partners = game.trading_partners().into_iter().zip(1..);
                let options: Vec<_> = partners
                    .map(|(seat, key)| format!("[{key}] {}", position.name(seat)))
                    .collect();
                format!("Trade with whom? {} [X] back", options.join(" "))
            }
            Self::Offered(_) => format!(
                "What does {} give? Or [X] back",
                position.name(position.current)
            ),
            Self::Wanted(partner, _) => format!(
                "What does {} give in return? Or [X] back",
                position.name(*partner)
            ),
        }
    }

    pub(super) fn enter(&self, entry: &str, game: &Game, desk: &mut Desk) -> Result<Draft, String> {
        let goods_of = |seat| {
            let goods = phrases::goods(entry, phrases::square_begun)?;
            game.check_goods(seat, &goods)
                .map(|()| goods)
                .map_err(refused)
        };
        Ok(match self {
            Self::Partner => Draft::Unfinished(Self::with(game, partner(game, entry)?, desk)),
            Self::Offered(partner) => {
                Draft::Unfinished(Self::Wanted(*partner, goods_of(game.position().current)?))
            }
            Self::Wanted(partner, offered) => Draft::Finished(Trade {
                partner: *partner,
                offered: offered.clone(),
                wanted: goods_of(*partner)?,
            }),
        })
    }
}

fn partner(game: &Game, entry: &str) -> Result<Seat, String> {
    let position = game.position();
    let partners = game.trading_partners();
    let is_meant = |(seat, key): &(&Seat, usize)| {
        entry.parse() == Ok(*key) || position.name(**seat).answers_to(entry)
    };
    partners
        .iter()
        .zip(1..)
        .find(is_meant)
        .map(|(seat, _)| *seat)
        .ok_or_else(|| {
            format!(
                "You can trade with {}. Type a number or a name.",
                join_list(partners.iter().map(|seat| position.name(*seat)))
            )
        })
}
