//! Follows the old and the new plays together, as far as they take the same steps and agree.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::model::{
    OldAndNew, Step,
    exploration::{PictureWords, PlayedMove, Plays, Position, is_then, sentences::template},
};

/// How the two sides of one exploration stand to each other.
pub struct Comparison<'a> {
    pub plays: OldAndNew<&'a Plays>,
    pub differences: Vec<Difference<'a>>,
    /// The new positions whose move has the old outcome.
    agreeing: Vec<Position>,
    /// The ends of the old plays that take a step which the new side did not take there.
    pub uncompared_ends: Vec<Position>,
}

/// A move that was reached by the same steps and in the same state, and has another outcome.
pub struct Difference<'a> {
    /// The number that the caller gave the exploration.
    pub source: usize,
    pub plays: &'a Plays,
    /// Among the new plays.
    pub position: Position,
    pub played: OldAndNew<&'a PlayedMove>,
    /// Empty if only pictures or a failure differ.
    pub facts: Vec<FactDifference>,
    pub pictures_differ: bool,
}

/// A fact that a move leaves differently. `None` stands for no fact about the topic.
#[derive(Clone)]
pub struct FactDifference {
    pub topic: String,
    pub before: Option<String>,
    pub after: OldAndNew<Option<String>>,
}

/// What became of an old position.
#[derive(Clone, Copy)]
enum Counterpart {
    /// The new plays get here with the same facts.
    Same(Position),
    /// This move or an earlier one differs, and what follows is only a consequence.
    Parted,
    NotPlayed,
}

/// What only one side looked at, and so cannot be said to differ.
struct OneSided {
    topics: BTreeSet<String>,
    pictures: bool,
}

impl<'a> Comparison<'a> {
    /// `ignored_topics` are those that only one side asked about.
    pub fn of(
        source: usize,
        plays: OldAndNew<&'a Plays>,
        ignored_topics: BTreeSet<String>,
    ) -> Self {
        let one_sided = OneSided {
            topics: ignored_topics,
            pictures: has_pictures(plays.old) != has_pictures(plays.new),
        };
        let mut comparison = Self {
            plays,
            differences: Vec::new(),
            agreeing: Vec::new(),
            uncompared_ends: Vec::new(),
        };

        let at_start = OldAndNew {
            old: Position::START,
            new: Position::START,
        };
        let mut counterparts = vec![comparison.compare(source, at_start, &one_sided)];
        for old in plays.old.positions() {
            let counterpart = match counterparts[plays.old.previous(old).0] {
                Counterpart::Same(from) => match plays.new.after(from, &plays.old.played(old).step)
                {
                    Some(new) => comparison.compare(source, OldAndNew { old, new }, &one_sided),
                    None => Counterpart::NotPlayed,
                },
                other => other,
            };
            counterparts.push(counterpart);
        }

        let mut ends = plays.old.ends();
        ends.retain(|end| matches!(counterparts[end.0], Counterpart::NotPlayed));
        comparison.uncompared_ends = ends;
        comparison
    }

    fn compare(
        &mut self,
        source: usize,
        at: OldAndNew<Position>,
        one_sided: &OneSided,
    ) -> Counterpart {
        let played = OldAndNew {
            old: self.plays.old.played(at.old),
            new: self.plays.new.played(at.new),
        };
        let facts = differing_facts(self.plays.new, at.new, played, &one_sided.topics);
        let pictures_differ = !one_sided.pictures && played.old.pictures != played.new.pictures;
        let has_parted = !facts.is_empty() || played.old.failure != played.new.failure;

        if has_parted || pictures_differ {
            self.differences.push(Difference {
                source,
                plays: self.plays.new,
                position: at.new,
                played,
                facts,
                pictures_differ,
            });
        } else if at.new != Position::START {
            self.agreeing.push(at.new);
        }

        if has_parted {
            Counterpart::Parted
        } else {
            Counterpart::Same(at.new)
        }
    }

    pub(super) fn is_source_of(&self, difference: &Difference) -> bool {
        std::ptr::eq(self.plays.new, difference.plays)
    }

    pub fn compared_move_count(&self) -> usize {
        self.agreeing.len() + self.differences.len()
    }

    /// The positions whose move is of one of these kinds, and has the old outcome.
    pub(super) fn agreeing_moves_like(&self, kinds: &BTreeSet<String>) -> Vec<Position> {
        let mut is_alike = HashMap::<&str, bool>::default();
        let mut positions = self.agreeing.clone();
        positions.retain(|&position| {
            let plays = self.plays.new;
            let text = &plays.played(position).step.text;
            *is_alike
                .entry(text)
                .or_insert_with(|| kinds.contains(&plays.kind_of(text)))
        });
        positions
    }
}

fn has_pictures(plays: &Plays) -> bool {
    let mut positions = plays.positions();
    positions.any(|position| !plays.played(position).pictures.is_empty())
}

fn differing_facts(
    plays: &Plays,
    position: Position,
    played: OldAndNew<&PlayedMove>,
    ignored: &BTreeSet<String>,
) -> Vec<FactDifference> {
    if played.old.changes == played.new.changes {
        return Vec::new();
    }
    let changes = played.old.changes.iter().chain(&played.new.changes);
    let mut topics: BTreeSet<&str> = changes.map(|change| change.topic.as_str()).collect();
    topics.retain(|topic| {
        !ignored.contains(*topic) && played.old.change_of(topic) != played.new.change_of(topic)
    });
    if topics.is_empty() {
        return Vec::new();
    }

    let facts_before = plays.facts_before(position);
    let mut differences = Vec::new();
    for topic in topics {
        let before = facts_before.get(topic).map(|&sentence| sentence.to_owned());
        let after = played.map(|side| match side.change_of(topic) {
            Some(change) => change.sentence.clone(),
            None => before.clone(),
        });
        let topic = topic.into();
        differences.push(FactDifference {
            topic,
            before,
            after,
        });
    }
    // A fact that is known on both sides tells most. One that is gone, or that has only moved to
    // another topic, tells least.
    let old_sentences: Vec<Option<String>> =
        differences.iter().map(|it| it.after.old.clone()).collect();
    differences.sort_by_key(|fact| {
        let has_moved = old_sentences.contains(&fact.after.new);
        (
            fact.after.new.is_none(),
            has_moved,
            fact.after.old.is_none(),
        )
    });
    differences
}

impl Difference<'_> {
    pub fn step(&self) -> &Step {
        &self.played.new.step
    }

    pub(super) fn kind_of_move(&self) -> String {
        self.plays.kind_of(&self.step().text)
    }

    /// What the pictures of each side say that those of the other do not.
    pub(super) fn own_statements(&self) -> OldAndNew<Vec<String>> {
        let all: OldAndNew<Vec<String>> = self.played.map(|side| {
            side.pictures
                .iter()
                .flat_map(PictureWords::statements)
                .collect()
        });
        let mut own = all.clone();
        own.old.retain(|statement| !all.new.contains(statement));
        own.new.retain(|statement| !all.old.contains(statement));
        own
    }

    /// Whether a scenario can pass now, and fail on the old code, by a Then or by the move itself.
    pub fn can_be_drafted(&self) -> bool {
        let mut sentences = self
            .facts
            .iter()
            .filter_map(|fact| fact.after.new.as_deref());
        let has_a_then = sentences.any(is_then);
        self.played.new.failure.is_none() && (has_a_then || self.played.old.failure.is_some())
    }

    /// The lower it is, the better the difference serves as an example.
    pub(super) fn difficulty(&self) -> impl Ord + use<> {
        let steps = self.plays.start.len() + self.plays.depth(self.position);
        (
            !self.can_be_drafted(),
            steps,
            self.facts.len(),
            self.step().text.len(),
        )
    }

    /// Equal for differences that are told alike, apart from their names and numbers.
    pub(super) fn kind(&self) -> Vec<String> {
        let mut kind = vec![self.kind_of_move()];
        kind.extend(self.facts.iter().map(|fact| template(&fact.topic)));
        kind
    }
}
