//! Names each scenario in the log, in a way that does not depend on the scenarios around it.
//!
//! A key is a hash of the file and the title. Scenarios of one file that share a title are told
//! apart by their steps, because the numbers that their pages give them change with their order.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::{
    model::{Feature, Step, Suite},
    text,
};

pub const KEY_LENGTH: usize = 8;

type Key = [u8; KEY_LENGTH];

/// The keys of a suite's scenarios, in its order.
pub struct Keys {
    /// All the keys, as a line of the log has them.
    pub joined: String,
    /// The hash of all the scenarios' steps.
    pub specs: String,
    /// The position in the suite of the scenario that each key stands for.
    positions: HashMap<Key, usize>,
}

struct ScenarioKeys {
    own: Key,
    /// The key that it had before it gained its first namesake, or lost its last.
    former: Key,
    /// The hash of its steps, with those of its Backgrounds.
    steps_hash: u64,
}

impl Keys {
    pub fn of(suite: &Suite) -> Self {
        let features = suite.features.par_iter();
        let all: Vec<ScenarioKeys> = features.flat_map_iter(keys_in).collect();

        let mut joined = String::with_capacity(all.len() * KEY_LENGTH);
        let mut positions = HashMap::default();
        let mut specs_hash: u64 = 0;
        for (position, keys) in all.iter().enumerate() {
            joined.extend(keys.own.map(char::from));
            positions.insert(keys.own, position);
            specs_hash = specs_hash.wrapping_add(keys.steps_hash);
        }
        for (position, keys) in all.iter().enumerate() {
            positions.entry(keys.former).or_insert(position);
        }
        Self {
            joined,
            specs: format!("{specs_hash:016x}"),
            positions,
        }
    }

    /// Takes a value for each of a logged run's `scenarios`, and gives one for each of today's.
    pub fn line_up<T: Copy>(&self, scenarios: &str, values: Vec<T>, absent: T) -> Vec<T> {
        if scenarios == self.joined {
            return values;
        }
        let mut lined_up = vec![absent; self.joined.len() / KEY_LENGTH];
        let (keys, _) = scenarios.as_bytes().as_chunks::<KEY_LENGTH>();
        let (own_keys, _) = self.joined.as_bytes().as_chunks::<KEY_LENGTH>();
        let mut position = own_keys.len();
        // Of two namesakes that lead to one scenario, the first is taken for it.
        for (key, value) in keys.iter().zip(values).rev() {
            // Most scenarios still have the same neighbour, which saves millions of look-ups.
            if own_keys[..position].last() == Some(key) {
                position -= 1;
            } else if let Some(&found) = self.positions.get(key) {
                position = found;
            } else {
                continue;
            }
            lined_up[position] = value;
        }
        lined_up
    }
}

fn keys_in(feature: &Feature) -> Vec<ScenarioKeys> {
    let scenarios = &feature.scenarios;
    let mut titles: HashSet<&str> = scenarios.iter().map(|it| it.title.as_str()).collect();
    titles.extend(feature.left_out.iter().map(|(_, title)| title.as_str()));
    let shared_titles: HashSet<&str> = titles
        .iter()
        .filter_map(|title| without_number(title))
        .filter(|title| titles.contains(title))
        .collect();

    let file_hash = xxh3_64(text::composed(&feature.path).as_bytes());
    let mut taken = HashSet::default();
    let mut all = Vec::with_capacity(scenarios.len());
    for scenario in scenarios {
        let unnumbered = without_number(&scenario.title).filter(|it| shared_titles.contains(it));
        let title = unnumbered.unwrap_or(&scenario.title);
        let title_hash = xxh3_64_with_seed(title.as_bytes(), file_hash);
        let own_steps = scenario.steps.iter().filter(|step| !step.from_background);
        let steps_hash = hash_of_steps(own_steps, title_hash);

        let mut keys = ScenarioKeys {
            own: key_of(title_hash),
            former: key_of(steps_hash),
            steps_hash: hash_of_steps(&scenario.steps, title_hash),
        };
        if shared_titles.contains(title) {
            std::mem::swap(&mut keys.own, &mut keys.former);
            // Only their order tells apart two scenarios that are alike in every step.
            if !taken.insert(keys.own) {
                keys.own = key_of(xxh3_64_with_seed(scenario.title.as_bytes(), steps_hash));
            }
        }
        all.push(keys);
    }
    all
}

/// Gives "Paying" for "Paying (2)".
fn without_number(title: &str) -> Option<&str> {
    let (start, number) = title.strip_suffix(')')?.rsplit_once(" (")?;
    number.parse::<usize>().is_ok().then_some(start)
}

fn hash_of_steps<'a>(steps: impl IntoIterator<Item = &'a Step>, seed: u64) -> u64 {
    let mut hash = seed;
    for step in steps {
        hash = xxh3_64_with_seed(step.text.as_bytes(), hash);
        for cell in step.table().iter().flatten() {
            hash = xxh3_64_with_seed(cell.as_bytes(), hash);
        }
        if let Some(doc_string) = step.doc_string() {
            hash = xxh3_64_with_seed(doc_string.content.as_bytes(), hash);
        }
    }
    hash
}

fn key_of(hash: u64) -> Key {
    let mut key = Key::default();
    BASE64_URL_SAFE_NO_PAD
        .encode_slice(&hash.to_be_bytes()[..6], &mut key)
        .expect("six bytes take eight letters");
    key
}
