//! Which of a project's scenarios its runner plays.

use std::collections::BTreeSet;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    Everything,
    /// Those that fit this tag expression.
    Tagged(String),
    /// It may leave some out, in a way that `tags` cannot be trusted to repeat.
    Unknown,
}

impl Scope {
    /// The scope of a runner that applies all these expressions. Their tags may lack the `@`.
    ///
    /// `written` has the tags of the feature files.
    pub fn of_tags(expressions: &[String], written: &BTreeSet<String>) -> Self {
        let mut parts = Vec::new();
        for expression in expressions.iter().filter(|it| !it.trim().is_empty()) {
            let words = words_of(expression);
            if !is_well_formed(&words) || asks_for_unwritten_tag(&words, written) {
                return Self::Unknown;
            }
            let part = words.join(" ").replace("( ", "(").replace(" )", ")");
            if !parts.contains(&part) {
                parts.push(part);
            }
        }
        match &parts[..] {
            [] => Self::Everything,
            [only] => Self::Tagged(only.clone()),
            several => {
                let factors: Vec<String> = several.iter().map(|part| as_factor(part)).collect();
                Self::Tagged(factors.join(" and "))
            }
        }
    }

    pub fn unknown_if(self, may_leave_out: bool) -> Self {
        if may_leave_out { Self::Unknown } else { self }
    }
}

fn words_of(expression: &str) -> Vec<String> {
    let spaced = expression.replace('(', " ( ").replace(')', " ) ");
    let mut words = Vec::new();
    for word in spaced.split_whitespace() {
        if word.starts_with('@') || ["and", "or", "not", "(", ")"].contains(&word) {
            words.push(word.to_owned());
        } else {
            words.push(format!("@{word}"));
        }
    }
    words
}

/// A variable, a wildcard or another runner's own syntax makes it false.
fn is_well_formed(words: &[String]) -> bool {
    let mut open_brackets = 0;
    let mut needs_operand = true;
    for word in words {
        match word.as_str() {
            "not" if needs_operand => {}
            "(" if needs_operand => open_brackets += 1,
            ")" if !needs_operand && open_brackets > 0 => open_brackets -= 1,
            "and" | "or" if !needs_operand => needs_operand = true,
            tag if needs_operand && is_plain_tag(tag) => needs_operand = false,
            _ => return false,
        }
    }
    open_brackets == 0 && !needs_operand
}

fn is_plain_tag(word: &str) -> bool {
    let name = word.strip_prefix('@').unwrap_or_default();
    !name.is_empty()
        && name
            .chars()
            .all(|it| it.is_alphanumeric() || "-_.:=".contains(it))
}

/// Such a tag may be given by code, which Rulebook does not see.
fn asks_for_unwritten_tag(words: &[String], written: &BTreeSet<String>) -> bool {
    let mut previous = "";
    for word in words {
        if word.starts_with('@') && previous != "not" && !written.contains(word) {
            return true;
        }
        previous = word;
    }
    false
}

fn as_factor(expression: &str) -> String {
    if expression.contains(" or ") {
        return format!("({expression})");
    }
    expression.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scope_of(expressions: &[&str]) -> Scope {
        let expressions: Vec<String> = expressions.iter().map(|it| it.to_string()).collect();
        Scope::of_tags(&expressions, &["@a".to_owned(), "@b".to_owned()].into())
    }

    #[test]
    fn expressions_are_joined_and_get_their_signs() {
        assert_eq!(scope_of(&[" "]), Scope::Everything);
        let joined = Scope::Tagged("not @wip and (@a or @b)".into());
        assert_eq!(scope_of(&["not wip", "@a or b", "not @wip"]), joined);
    }

    #[test]
    fn what_cannot_be_repeated_is_unknown() {
        for expression in [
            "$TAGS", "@a @b", "(@a", "@a)", "not", "@a*", "~@a", "@by-code",
        ] {
            assert_eq!(scope_of(&[expression]), Scope::Unknown, "{expression}");
        }
    }
}
