//! Finds the sentences that an undefined step is most like.

use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::{locked, model::Sentence, text};

/// Past this many, the likeness of a new word is not remembered.
const MOST_REMEMBERED: usize = 10_000;

pub struct Suggestions {
    sentences: Vec<Sentence>,
    /// Each fixed word of any sentence, once.
    words: Vec<String>,
    /// For each sentence, the positions of its own there.
    of_sentences: Vec<Vec<usize>>,
    /// For a typed word, how like each of `words` it is. A suite has far fewer words than steps.
    likenesses: Mutex<HashMap<String, Arc<[f32]>>>,
}

impl Suggestions {
    pub fn new(sentences: Vec<Sentence>) -> Self {
        let (mut words, mut positions) = (Vec::new(), HashMap::default());
        let mut position = |word: &str| {
            *positions.entry(word.to_owned()).or_insert_with(|| {
                words.push(word.to_owned());
                words.len() - 1
            })
        };
        let mut fixed_words = |sentence: &Sentence| {
            let fixed = sentence
                .text
                .split(" / ")
                .next()
                .unwrap_or_default()
                .to_lowercase();
            let fixed = fixed
                .split_whitespace()
                .filter(|word| !word.contains(['<', '>']));
            fixed
                .map(|word| position(word.split('(').next().unwrap_or(word)))
                .collect()
        };
        let of_sentences = sentences.iter().map(&mut fixed_words).collect();
        Self {
            sentences,
            words,
            of_sentences,
            likenesses: Mutex::default(),
        }
    }

    /// Up to three sentences whose fixed words are most like those of `text`.
    pub fn nearest(&self, text: &str) -> impl Iterator<Item = &Sentence> {
        self.ranked(text)
            .into_iter()
            .take(3)
            .map(|(_, sentence)| sentence)
    }

    /// Whether `text` could be a slip for one of the sentences.
    pub fn is_near_any(&self, text: &str) -> bool {
        self.ranked(text)
            .first()
            .is_some_and(|(likeness, _)| *likeness >= 0.6)
    }

    /// Each sentence with its likeness to `text`, from 0 to 1, the most like first.
    fn ranked(&self, text: &str) -> Vec<(f32, &Sentence)> {
        let mut closest = vec![0.0_f32; self.words.len()];
        let typed = text::shortened(text, 200).to_lowercase();
        // A number or an id is data, and is seldom met twice.
        for word in typed
            .split_whitespace()
            .filter(|word| !word.contains(|c: char| c.is_ascii_digit()))
        {
            for (best, likeness) in closest.iter_mut().zip(&*self.likeness(word)) {
                *best = best.max(*likeness);
            }
        }
        // Long words tell more than "a" and "the".
        let likeness = |own: &Vec<usize>| {
            let length = |word: &usize| self.words[*word].len() as f32;
            let shared: f32 = own
                .iter()
                .map(|word| closest[*word].powi(2) * length(word))
                .sum();
            shared / (own.iter().map(length).sum::<f32>() + 3.0)
        };
        let mut ranked: Vec<_> = self
            .of_sentences
            .iter()
            .map(likeness)
            .zip(&self.sentences)
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked
    }

    fn likeness(&self, typed: &str) -> Arc<[f32]> {
        if let Some(known) = locked(&self.likenesses).get(typed) {
            return Arc::clone(known);
        }
        let to = |word: &String| {
            let longest = word.chars().count().max(typed.chars().count());
            1.0 - strsim::osa_distance(typed, word) as f32 / longest as f32
        };
        let (found, mut known) = (
            self.words.iter().map(to).collect::<Arc<[f32]>>(),
            locked(&self.likenesses),
        );
        if known.len() < MOST_REMEMBERED {
            known.insert(typed.into(), Arc::clone(&found));
        }
        found
    }
}
