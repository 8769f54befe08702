//! A World and its steps with the World's type erased, so that the driver need not be generic.

use std::{sync::Arc, time::Duration};

use cucumber::{World, codegen::WorldInventory};

use super::Driver;
use crate::{
    explore::{Explorer, Replayer, Trial, Trier},
    problem::Result,
    run::{self, Hooks, Matcher, Plan, Player, Vocabulary},
};

pub trait System: Send + Sync {
    fn vocabulary(&self) -> Vocabulary;

    /// Whether a table or doc string under this step would be read, as far as is known.
    fn takes_argument(&self, text: &str) -> bool;

    /// What goes with this sentence where it is listed. It may be empty.
    fn note(&self, sentence: &str) -> String;

    fn explores(&self) -> bool;

    /// Plays every scenario of the plan. Now and then it tells `progress` how many are done.
    fn play_all(
        self: Arc<Self>,
        driver: &Driver,
        matcher: Matcher,
        plan: Plan,
        progress: &dyn Fn(usize),
    ) -> Result;

    fn replayer(self: Arc<Self>, driver: &Driver) -> Result<Box<dyn Replayer>>;

    fn trier(self: Arc<Self>, matcher: Matcher, timeout: Duration) -> Box<dyn Trier>;
}

impl<W: World + WorldInventory> System for Hooks<W> {
    fn vocabulary(&self) -> Vocabulary {
        Vocabulary::of::<W>()
    }

    fn takes_argument(&self, text: &str) -> bool {
        self.takes_argument
            .as_ref()
            .is_none_or(|is_taken| is_taken(text))
    }

    fn note(&self, sentence: &str) -> String {
        let notes = self
            .notes
            .iter()
            .filter(|(words, _)| sentence.contains(words));
        notes
            .map(|(_, note)| note.as_str())
            .collect::<Vec<_>>()
            .join(" ")
    }

    fn explores(&self) -> bool {
        self.offers.is_some()
    }

    fn play_all(
        self: Arc<Self>,
        driver: &Driver,
        matcher: Matcher,
        plan: Plan,
        progress: &dyn Fn(usize),
    ) -> Result {
        run::play_all(explorer(self, driver, matcher), plan, progress)
    }

    fn replayer(self: Arc<Self>, driver: &Driver) -> Result<Box<dyn Replayer>> {
        let matcher = Matcher::new(self.vocabulary(), Vec::new());
        Ok(Box::new((
            explorer(self, driver, matcher),
            run::runtime(driver.config.jobs)?,
        )))
    }

    fn trier(self: Arc<Self>, matcher: Matcher, timeout: Duration) -> Box<dyn Trier> {
        Box::new(Trial {
            player: Arc::new(Player::new(self, matcher, Some(timeout))),
            timeout,
        })
    }
}

fn explorer<W: World + WorldInventory>(
    hooks: Arc<Hooks<W>>,
    driver: &Driver,
    matcher: Matcher,
) -> Explorer<W> {
    let player = Player::new(hooks, matcher, driver.config.timeout);
    Explorer {
        player,
        cancel: driver.cancel.clone(),
        memory: driver.explored.cloned(),
    }
}
