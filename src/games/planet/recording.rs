//! Writes a game, move by move, in the sentences that scenarios use.

use super::{
    captions,
    engine::{Event, Game, Move, Player, Position, Reason, Seat, Square},
};
use crate::games::{
    play::gherkin::{self, in_step},
    words::{counted, join_list},
};

const GAME: &str = "Save the Planet";

#[derive(Clone, Debug)]
pub struct Recording {
    /// Where the game stood when it began or was resumed.
    opening: Position,
    cards_drawn: usize,
    last_turn: Option<u32>,
    steps: String,
}

pub fn before_the_game() -> String {
    let steps = gherkin::steps("Given", ["the planet start screen".into()])
        + &gherkin::steps(
            "Then",
            ["the game has 0 players".into(), "nobody has won".into()],
        );
    gherkin::feature(GAME, "The game is left before it begins", &steps)
}

impl Recording {
    pub fn new(opening: &Position) -> Self {
        Self {
            opening: opening.clone(),
            cards_drawn: 0,
            last_turn: None,
            steps: String::new(),
        }
    }

    /// Notes a move that was made in `turn`, and left `game` as it is.
    pub fn note(&mut self, turn: u32, seat: Seat, action: &Move, events: &[Event], game: &Game) {
        if self.last_turn.replace(turn) != Some(turn) {
            self.steps += &format!("\n    # Turn {}\n", turn - self.opening.turn + 1);
        }
        self.cards_drawn += events
            .iter()
            .filter(|event| matches!(event, Event::Drew(..)))
            .count();
        let position = game.position();
        let mut facts = Vec::new();
        for fact in events.iter().flat_map(|event| outcomes(position, event)) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        if position.turn != turn {
            facts.push(turn_of(position));
        }
        self.steps += &gherkin::steps("When", [sentence(position, seat, action, events)]);
        self.steps += &gherkin::steps("Then", facts);
    }

    pub fn feature(&self) -> String {
        let opening = &self.opening;
        let names = join_list(opening.active().map(|seat| opening.name(seat)));
        let is_resumed = opening.turn > 1 || opening.moved;
        let title = if is_resumed {
            format!("{names} resume at turn {}", opening.turn)
        } else {
            format!("{names} play")
        };
        let steps = self.setup() + &gherkin::steps("Then", [turn_of(opening)]) + &self.steps;
        gherkin::feature(GAME, &title, &steps)
    }

    /// States how the opening differs from a new game of those who are still in it.
    fn setup(&self) -> String {
        let opening = &self.opening;
        let players = opening
            .active()
            .map(|seat| opening.players[seat].clone())
            .collect();
        let fresh = Position::opening(players, Vec::new());
        let mut givens = vec![seating(&fresh.players)];
        for (seat, usual) in opening.active().zip(&fresh.players) {
            let player = &opening.players[seat];
            let name = in_step(&usual.name);
            if player.square != Square::START {
                givens.push(format!("{name} begins on {}", player.square));
            }
            if player.points != usual.points {
                givens.push(format!(
                    "{name} begins with {}",
                    captions::points(player.points)
                ));
            }
            if opening.squares_of(seat).next().is_some() {
                givens.push(format!(
                    "{name} begins as custodian of {}",
                    join_list(opening.squares_of(seat))
                ));
            }
            for square in opening
                .squares_of(seat)
                .filter(|square| opening.level(*square).developments() > 0)
            {
                let developments = counted(opening.level(square).developments(), "development");
                givens.push(format!("{square} begins with {developments}"));
            }
        }
        let current = in_step(opening.name(opening.current));
        if opening.moved {
            givens.push(format!("{current} has already moved"));
        } else if opening.active().next() != Some(opening.current) {
            givens.push(format!("{current} is next to roll"));
        }
        if self.cards_drawn > 0 {
            let verb = if self.cards_drawn == 1 {
                "card is"
            } else {
                "cards are"
            };
            givens.push(format!(
                "the top chance {verb} {}",
                join_list(opening.deck.iter().take(self.cards_drawn))
            ));
        }
        gherkin::steps("Given", givens)
    }
}

fn seating(players: &[Player]) -> String {
    if players.iter().all(|player| player.members.is_empty()) {
        return format!(
            "a planet game with {}",
            join_list(players.iter().map(|player| in_step(&player.name)))
        );
    }
    let teams = players.iter().map(|team| {
        vec![
            in_step(&team.name),
            join_list(team.members.iter().map(in_step)),
        ]
    });
    let rows: Vec<_> = [vec!["team".into(), "members".into()]]
        .into_iter()
        .chain(teams)
        .collect();
    format!(
        "a planet game in teams:\n{}",
        gherkin::table(&rows).trim_end()
    )
}

fn turn_of(position: &Position) -> String {
    format!("it is {}'s turn", in_step(position.name(position.current)))
}

fn sentence(position: &Position, seat: Seat, action: &Move, events: &[Event]) -> String {
    let name = match events.first() {
        Some(Event::Rolled { roller, .. }) => in_step(roller),
        _ => in_step(position.name(seat)),
    };
    match action {
        Move::Roll([first, second]) => format!("{name} rolls {first} and {second}"),
        Move::Buy(square) => format!("{name} buys {square}"),
        Move::Develop(square) => format!("{name} develops {square}"),
        Move::Sell(square) => format!("{name} sells {square}"),
        Move::Nothing => format!("{name} does nothing"),
        Move::Propose(trade) => {
            let offered = captions::goods(&trade.offered);
            let wanted = captions::goods(&trade.wanted);
            format!(
                "{name} offers {offered} to {} for {wanted}",
                in_step(position.name(trade.partner))
            )
        }
        Move::Accept => format!("{name} accepts the trade"),
        Move::Decline => format!("{name} declines"),
        Move::Quit => format!("{name} quits the game"),
    }
}

/// What `event` bears on, as it stands once the whole move is made.
fn outcomes(position: &Position, event: &Event) -> Vec<String> {
    let name = |seat: &Seat| in_step(position.name(*seat));
    let balance = |seat: &Seat| {
        format!(
            "{} has {}",
            name(seat),
            captions::points(position.players[*seat].points)
        )
    };
    match event {
        Event::Moved { seat, .. } => vec![format!(
            "{} stands on {}",
            name(seat),
            position.players[*seat].square
        )],
        Event::Paid {
            payer: Some(payer),
            reason: Reason::Development(square, level),
            ..
        } => {
            vec![
                balance(&payer.seat),
                format!(
                    "{square} has {}",
                    counted(level.developments(), "development")
                ),
            ]
        }
        Event::Paid { payer, payee, .. } => payer
            .iter()
            .chain(payee)
            .map(|account| balance(&account.seat))
            .collect(),
        Event::TookCustody(seat, square) => {
            vec![format!("{} is the custodian of {square}", name(seat))]
        }
        Event::Freed(square) | Event::StayedFree(square) => vec![format!("{square} is free")],
        Event::Offered(seat, square) => vec![format!("{} is offered {square}", name(seat))],
        Event::WentOut(seat) | Event::Quit(seat) => {
            vec![format!("{} is out of the game", name(seat))]
        }
        Event::Ended(_, winners) if winners.len() == 1 => {
            vec![format!("{} wins the game", name(&winners[0]))]
        }
        Event::Ended(_, winners) => vec![format!(
            "{} share the win",
            join_list(winners.iter().map(name))
        )],
        _ => Vec::new(),
    }
}
