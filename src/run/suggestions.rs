//! Finds the sentences that an undefined step is most like.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::{locked, model::Sentence, text};

/// Past this many, the likeness of a new word is not remembered.
const MOST_REMEMBERED: usize = 10_000;
const MOST_SUGGESTED: usize = 3;
/// A step with this likeness to a sentence could be a slip for it.
const LIKENESS_OF_A_SLIP: f32 = 0.6;
/// Counts against every sentence, so that a very short one does not win by a single word.
const HANDICAP_IN_LETTERS: f32 = 3.0;

pub struct Suggestions {
    sentences: Vec<Sentence>,
    /// Each fixed word of any sentence, once.
    words: Vec<String>,
    /// For each sentence, the positions of its words in `words`.
    words_of_sentences: Vec<Vec<usize>>,
    /// For a typed word, how like each of `words` it is. A suite has far fewer words than steps.
    likenesses: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Suggestions {
    pub fn new(sentences: Vec<Sentence>) -> Self {
        let mut words = Vec::new();
        let mut positions = HashMap::default();
        let mut words_of_sentences = Vec::new();
        for sentence in &sentences {
            let mut own_words = Vec::new();
            for word in fixed_words(sentence) {
                let position = *positions.entry(word.clone()).or_insert(words.len());
                if position == words.len() {
                    words.push(word);
                }
                own_words.push(position);
            }
            words_of_sentences.push(own_words);
        }
        Self {
            sentences,
            words,
            words_of_sentences,
            likenesses: Mutex::default(),
        }
    }

    /// The few sentences whose fixed words are most like those of `text`.
    pub fn nearest(&self, text: &str) -> impl Iterator<Item = &Sentence> {
        self.ranked(text)
            .into_iter()
            .take(MOST_SUGGESTED)
            .map(|(_, sentence)| sentence)
    }

    /// Whether `text` could be a slip for one of the sentences.
    pub fn is_near_any(&self, text: &str) -> bool {
        self.ranked(text)
            .first()
            .is_some_and(|(likeness, _)| *likeness >= LIKENESS_OF_A_SLIP)
    }

    /// Each sentence with its likeness to `text`, from 0 to 1, the most like first.
    fn ranked(&self, text: &str) -> Vec<(f32, &Sentence)> {
        let closest = self.closest_likenesses(text);
        let mut ranked = Vec::new();
        for (sentence, own_words) in self.sentences.iter().zip(&self.words_of_sentences) {
            // Words count by their length, because long ones tell more than "a" and "the".
            let mut shared_letters = 0.0;
            let mut all_letters = 0.0;
            for &word in own_words {
                let length = self.words[word].len() as f32;
                shared_letters += closest[word].powi(2) * length;
                all_letters += length;
            }
            ranked.push((
                shared_letters / (all_letters + HANDICAP_IN_LETTERS),
                sentence,
            ));
        }
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        ranked
    }

    /// For each of `words`, how like it the closest word of `text` is.
    fn closest_likenesses(&self, text: &str) -> Vec<f32> {
        let mut closest = vec![0.0_f32; self.words.len()];
        for typed in text::shortened(text, 200).to_lowercase().split_whitespace() {
            // A number or an id is data, and is seldom met twice.
            if typed.contains(|c: char| c.is_ascii_digit()) {
                continue;
            }
            for (best, likeness) in closest.iter_mut().zip(&*self.likenesses_of(typed)) {
                *best = best.max(*likeness);
            }
        }
        closest
    }

    fn likenesses_of(&self, typed: &str) -> Arc<[f32]> {
        if let Some(known) = locked(&self.likenesses).get(typed) {
            return Arc::clone(known);
        }
        let found: Arc<[f32]> = self
            .words
            .iter()
            .map(|word| likeness(typed, word))
            .collect();
        let mut known = locked(&self.likenesses);
        if known.len() < MOST_REMEMBERED {
            known.insert(typed.into(), Arc::clone(&found));
        }
        found
    }
}

/// The words of a sentence's first wording, without placeholders and optional endings.
fn fixed_words(sentence: &Sentence) -> Vec<String> {
    let first_wording = sentence.text.split(" / ").next().unwrap_or_default();
    let mut words = Vec::new();
    for word in first_wording.split_whitespace() {
        if !word.contains(['<', '>']) {
            let stem = word.split('(').next().unwrap_or(word);
            words.push(stem.to_lowercase());
        }
    }
    words
}

fn likeness(typed: &str, word: &str) -> f32 {
    let longest = word.chars().count().max(typed.chars().count());
    1.0 - strsim::osa_distance(typed, word) as f32 / longest as f32
}
