//! Choices that look random, and are the same in every run.
//!
//! Each candidate draws its own lot from its name. So a new scenario, which adds candidates, changes
//! few choices, and most plays of two records can still be compared.

use xxhash_rust::xxh3::xxh3_64_with_seed as hash;

#[derive(Clone, Copy, Default)]
pub struct Lots(u64);

impl Lots {
    /// Other lots, which do not depend on these.
    pub fn named(self, name: &str) -> Self {
        Self(hash(name.as_bytes(), self.0))
    }

    pub fn numbered(self, number: usize) -> Self {
        Self(hash(&(number as u64).to_le_bytes(), self.0))
    }

    pub fn value(self) -> u64 {
        self.0
    }

    /// A number from 0 to one under `limit`.
    pub fn below(self, name: &str, limit: usize) -> usize {
        (self.named(name).0 % limit.max(1) as u64) as usize
    }

    /// A number from `least` to `most`.
    pub fn between(self, least: i64, most: i64) -> i64 {
        least + (self.0 % (most.abs_diff(least) + 1)) as i64
    }

    pub fn chance(self, name: &str, percent: usize) -> bool {
        self.below(name, 100) < percent
    }

    pub fn pick_count(self, counts: impl IntoIterator<Item = i64>) -> Option<i64> {
        let counts = counts.into_iter();
        counts.min_by_key(|&count| self.numbered(count as usize).0)
    }

    pub fn pick<T>(
        self,
        candidates: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> &str,
    ) -> Option<T> {
        self.pick_weighted(candidates, name, |_| 1)
    }

    /// A candidate with no weight is never picked.
    pub fn pick_weighted<T>(
        self,
        candidates: impl IntoIterator<Item = T>,
        name: impl Fn(&T) -> &str,
        weight: impl Fn(&T) -> u64,
    ) -> Option<T> {
        let with_weight = candidates.into_iter().filter(|it| weight(it) > 0);
        with_weight.min_by_key(|it| self.named(name(it)).0 / weight(it))
    }
}
