//! Picks the part of the everyday thesaurus that can lead to the words of a site.

// Every word of a suite is looked up here, which the standard hasher would slow down.
use foldhash::HashSet;

const THESAURUS: &str = include_str!("../../../templates/thesaurus.txt");
const ENDINGS: [&str; 8] = ["s", "es", "ed", "ing", "ly", "ment", "ies", "ied"];

/// The words that a site uses, in lower case, each also without its ending.
#[derive(Default)]
pub struct Vocabulary {
    roots: HashSet<String>,
    /// The words as they are written, so that each is taken apart only once.
    seen: HashSet<String>,
}

impl Vocabulary {
    pub fn add(&mut self, text: &str) {
        for word in text.split(|letter: char| !letter.is_ascii_alphabetic()) {
            if !word.is_empty() && !self.seen.contains(word) {
                self.seen.insert(word.to_owned());
                self.add_roots(&word.to_ascii_lowercase());
            }
        }
    }

    /// A root that is no word does no harm, so each ending is simply tried.
    fn add_roots(&mut self, word: &str) {
        self.roots.insert(word.to_owned());
        for ending in ENDINGS {
            let Some(root) = word.strip_suffix(ending).filter(|root| root.len() > 1) else {
                continue;
            };
            self.roots.insert(root.to_owned());
            match ending {
                "ies" | "ied" => {
                    self.roots.insert(format!("{root}y"));
                }
                // "Moved" has lost a letter, and "stopped" has gained one.
                "ed" | "ing" => {
                    self.roots.insert(format!("{root}e"));
                    self.roots.insert(without_doubling(root).to_owned());
                }
                _ => {}
            }
        }
    }

    /// Each line has the names that the site uses, a colon, and the other names that lead to them.
    pub fn thesaurus(&self) -> Vec<String> {
        THESAURUS
            .lines()
            .filter(|line| !line.starts_with('#'))
            .filter_map(|line| self.fitted(line))
            .collect()
    }

    fn fitted(&self, line: &str) -> Option<String> {
        let (names, looser) = line.split_once(':')?;
        let mut used = Vec::new();
        let mut others = Vec::new();
        for name in names.split(',').map(str::trim) {
            if name.split(' ').all(|word| self.roots.contains(word)) {
                used.push(name);
            } else {
                others.push(name);
            }
        }
        if used.is_empty() {
            return None;
        }

        others.extend(looser.split(',').map(str::trim));
        Some(format!("{}:{}", used.join(","), others.join(",")))
    }
}

fn without_doubling(root: &str) -> &str {
    match root.as_bytes() {
        [.., before, last] if before == last => &root[..root.len() - 1],
        _ => root,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_for(text: &str) -> Vec<String> {
        let mut vocabulary = Vocabulary::default();
        vocabulary.add(text);
        vocabulary.thesaurus()
    }

    #[test]
    fn a_site_gets_only_the_lines_that_lead_to_its_words() {
        assert_eq!(lines_for("Baskets"), ["basket:cart,bag,trolley"]);
        assert!(lines_for("ספרייה 12 Bücherei").is_empty());
    }

    #[test]
    fn a_word_is_known_through_its_ending() {
        for (word, name) in [("Stopped", "stop"), ("hiring", "hire"), ("copies", "copy")] {
            let lines = lines_for(word);
            assert!(!lines.is_empty(), "{word}");
            for line in lines {
                assert!(line.starts_with(&format!("{name}:")), "{line}");
            }
        }
    }

    #[test]
    fn each_line_has_names_on_both_sides_of_one_colon() {
        for line in THESAURUS.lines() {
            if !line.is_empty() && !line.starts_with('#') {
                assert_eq!(line.matches(':').count(), 1, "{line}");
                let mut names = line.split([':', ',']);
                assert!(names.all(|name| !name.trim().is_empty()), "{line}");
            }
        }
    }
}
