//! Seeded chance that is the same on every platform and with every release of `rand`.

use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};

/// ChaCha8 is a fixed algorithm. `rand` may change how it expands a seed and samples a range, so
/// both are done here.
#[derive(Debug)]
pub struct Dice {
    seed: u64,
    stream: ChaCha8Rng,
}

impl Clone for Dice {
    fn clone(&self) -> Self {
        Self::resumed(self.seed, self.drawn())
    }
}

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self {
            seed,
            stream: ChaCha8Rng::from_seed(key),
        }
    }

    /// The dice of `seed` after `drawn` 32-bit words have been used.
    pub fn resumed(seed: u64, drawn: u64) -> Self {
        let mut dice = Self::seeded(seed);
        dice.stream.set_word_pos(drawn.into());
        dice
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn drawn(&self) -> u64 {
        self.stream.get_word_pos() as u64
    }

    /// A fair draw from `0..bound`.
    pub fn below(&mut self, bound: u32) -> u32 {
        let fair_limit = u32::MAX - u32::MAX % bound;
        loop {
            let word = self.stream.next_u32();
            if word < fair_limit {
                return word % bound;
            }
        }
    }

    pub fn roll(&mut self) -> u8 {
        self.below(6) as u8 + 1
    }

    pub fn roll_two(&mut self) -> [u8; 2] {
        [self.roll(), self.roll()]
    }

    pub fn shuffled<T>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last as u32 + 1) as usize);
        }
        items
    }
}
