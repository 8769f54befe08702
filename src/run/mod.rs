//! Playing scenarios, by calling cucumber's step functions.

mod frames;
mod gherkin;
mod matcher;
mod play;
mod pool;
mod record;
mod sentence;
mod vocabulary;

use std::sync::Arc;

use cucumber::{World, codegen::WorldInventory};
pub use matcher::Matcher;
pub use play::{Hooks, panic_message};
pub use pool::{Cancel, Plan};
pub use sentence::readable;
pub use vocabulary::Vocabulary;

use self::play::Player;
use crate::problem::Result;

/// A World and its steps with the World's type erased, so that the driver need not be generic.
pub trait System: Send + Sync {
    fn vocabulary(&self) -> Vocabulary;

    /// Whether a table or doc string under this step would be read, as far as is known.
    fn takes_argument(&self, text: &str) -> bool;

    /// Plays every scenario of the plan. Now and then it tells `progress` how many are done.
    fn play_all(self: Arc<Self>, matcher: Matcher, plan: Plan, progress: &dyn Fn(usize)) -> Result;
}

impl<W: World + WorldInventory> System for Hooks<W> {
    fn vocabulary(&self) -> Vocabulary {
        Vocabulary::of::<W>()
    }

    fn takes_argument(&self, text: &str) -> bool {
        self.takes_argument.as_ref().is_none_or(|is_taken| is_taken(text))
    }

    fn play_all(self: Arc<Self>, matcher: Matcher, plan: Plan, progress: &dyn Fn(usize)) -> Result {
        pool::run(Player::new(self, matcher, plan.timeout), plan, progress)
    }
}
