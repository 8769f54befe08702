//! Seeded chance that is the same on every platform and with every release of `rand`.

use rand::{Rng, SeedableRng, rngs::ChaCha8Rng};

/// ChaCha8 is a fixed algorithm. `rand` may change how it expands a seed and samples a range, so
/// both are done here.
#[derive(Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn seeded(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// A fair draw from `0..bound`.
    pub fn below(&mut self, bound: u32) -> u32 {
        let fair_limit = u32::MAX - u32::MAX % bound;
        loop {
            let word = self.0.next_u32();
            if word < fair_limit {
                return word % bound;
            }
        }
    }

    pub fn roll(&mut self) -> u8 {
        self.below(6) as u8 + 1
    }
}
