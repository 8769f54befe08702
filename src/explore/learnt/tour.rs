//! All the plays of a learnt exploration: the scenarios, variations of them, and random walks.

use std::sync::atomic::Ordering;

use super::{
    edges::EdgeSearch,
    lesson::Lesson,
    material::{Material, Setback},
    playable_probes,
    repeating::Repeater,
    route::Route,
    variations::{self, NumberSlot},
    walker::Walker,
    wording::Wording,
};
use crate::{
    explore::{
        play::Start,
        recording::{Pictures, Recording},
    },
    model::exploration::{ExplorationReport, Position, Purpose, Unused},
};

/// The search for edges may make this many plays for each random walk. They are short ones.
const EDGE_PLAYS_FOR_EACH_WALK: usize = 2;

struct Tour<'a> {
    start: &'a Start<'a>,
    material: &'a Material,
    lesson: &'a Lesson,
    walker: Walker<'a>,
    variation_count: usize,
}

pub async fn take(
    start: &Start<'_>,
    material: &Material,
    walks: usize,
    length: usize,
) -> Result<ExplorationReport, Setback> {
    let probes = playable_probes(start, material.probes.values().flatten());
    let start = &Start {
        probes: Some(&probes),
        ..start.clone()
    };
    let lesson = &Lesson::of(&material.scripts, &start.steps);
    let recording = Recording::begin_with_rules(start, Pictures::Ignored).await;
    let recording = recording.map_err(|failure| material.setback_from(failure, None))?;
    let mut tour = Tour {
        start,
        material,
        lesson,
        walker: Walker::new(start, lesson, recording),
        variation_count: 0,
    };

    tour.play_as_written().await?;
    let ends = tour.take_walks(walks, length).await?;
    tour.find_edges(EDGE_PLAYS_FOR_EACH_WALK * walks).await?;

    let purpose = Purpose::Learnt {
        ends,
        variation_count: tour.variation_count,
        probes: probes.clone(),
    };
    let mut report = tour.walker.recording.finish(purpose).await;
    for (phrase, &why) in &material.unused {
        let phrase = phrase.to_string();
        report.unused.push(Unused { phrase, why });
    }
    Ok(report)
}

impl Tour<'_> {
    /// These come first, so that it is known which facts repeat if a later walk does not.
    async fn play_as_written(&mut self) -> Result<(), Setback> {
        let mut ends = vec![Position::START];
        for opening in &self.lesson.openings {
            ends.push(
                self.walk(Route::fixed(self.lesson, opening.moves.clone()))
                    .await?,
            );
        }
        for end in ends {
            self.require_repeatable(end).await?;
        }
        Ok(())
    }

    /// Gives where each ends. A variation comes after each, so that the count of walks shows progress.
    async fn take_walks(&mut self, count: usize, length: usize) -> Result<Vec<Position>, Setback> {
        let mut variations = variations::likeliest(self.lesson, count).into_iter();
        let mut ends = Vec::new();
        for number in 0..count {
            let end = self
                .walk(Route::random(self.lesson, number, length))
                .await?;
            self.require_repeatable(end).await?;
            ends.push(end);
            if let Some(moves) = variations.next() {
                self.play_variation(moves).await?;
            }
            self.start
                .guidance
                .walks_taken
                .fetch_add(1, Ordering::Relaxed);
        }
        Ok(ends)
    }

    async fn find_edges(&mut self, most_plays: usize) -> Result<(), Setback> {
        let limit = self.variation_count + most_plays;
        let mut slots = NumberSlot::all_of(self.lesson);
        slots.sort_by_key(|slot| slot.is_repeat);
        for slot in slots {
            let Some(mut search) = EdgeSearch::new(self.lesson, slot) else {
                continue;
            };
            while self.variation_count < limit
                && let Some(wanted) = search.next_play()
            {
                let end = self.play_variation(wanted.moves.clone()).await?;
                search.note(&wanted, &self.walker.recording.plays, end);
            }
        }
        Ok(())
    }

    async fn play_variation(&mut self, moves: Vec<Wording>) -> Result<Position, Setback> {
        self.variation_count += 1;
        self.walk(Route::fixed(self.lesson, moves)).await
    }

    async fn walk(&mut self, route: Route<'_>) -> Result<Position, Setback> {
        let end = self.walker.walk(route).await;
        end.map_err(|failure| self.material.setback_from(failure, Some(&self.walker)))
    }

    async fn require_repeatable(&self, end: Position) -> Result<(), Setback> {
        let repeater = Repeater {
            start: self.start,
            walker: &self.walker,
        };
        match repeater.culprit(end).await {
            Ok(None) => Ok(()),
            Ok(Some(culprit)) => Err(self.material.setback_for(&culprit, &self.walker)),
            Err(failure) => Err(self.material.setback_from(failure, Some(&self.walker))),
        }
    }
}
