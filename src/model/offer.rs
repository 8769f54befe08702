//! What a World tells the explorer, in its own step sentences.

use std::borrow::Cow;

use super::{Step, StepKind};

/// A step that is worth trying now.
///
/// ```
/// use rulebook::Move;
///
/// let moves = [
///     Move::given("overdraft", "an overdraft of 50"),
///     Move::when("withdrawals", "the customer asks for 30"),
///     Move::when("closing", "the account is closed").weight(5),
/// ];
/// ```
///
/// An exploration picks moves by their `topic`, which holds no comma. The step must pass, so offer
/// what may be refused as a sentence that allows for that, such as "tries to".
#[derive(Clone, Debug)]
pub struct Move {
    pub(crate) topic: Cow<'static, str>,
    pub(crate) kind: StepKind,
    pub(crate) sentence: String,
    pub(crate) weight: u32,
}

impl Move {
    /// A Given, which arranges the position. It is played only before the first When.
    pub fn given(topic: impl Into<Cow<'static, str>>, sentence: impl Into<String>) -> Self {
        Self {
            kind: StepKind::Given,
            ..Self::when(topic, sentence)
        }
    }

    /// A When.
    pub fn when(topic: impl Into<Cow<'static, str>>, sentence: impl Into<String>) -> Self {
        Self {
            topic: topic.into(),
            kind: StepKind::When,
            sentence: sentence.into(),
            weight: 100,
        }
    }

    /// How often random play picks this move, against the usual 100. With 0, only cases try it.
    #[must_use]
    pub fn weight(mut self, weight: u32) -> Self {
        self.weight = weight;
        self
    }

    pub(crate) fn into_step(self) -> Step {
        Step::new(self.kind, self.sentence)
    }
}

/// A Then that holds now.
///
/// ```
/// let fact = rulebook::Fact::new("balance", "the balance is 70");
/// ```
///
/// The `topic` says what it is about. It holds no comma, and stays the same as the sentence changes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fact {
    pub(crate) topic: Cow<'static, str>,
    pub(crate) sentence: String,
}

impl Fact {
    /// A World gives at most one fact for each topic.
    pub fn new(topic: impl Into<Cow<'static, str>>, sentence: impl Into<String>) -> Self {
        Self {
            topic: topic.into(),
            sentence: sentence.into(),
        }
    }
}
