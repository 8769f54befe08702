//! Tells which side of a failed assertion is the value that the step found.

use serde::Deserialize;

use crate::model::Assertion;

/// A longer value could not be an argument of a step.
const LONGEST_VALUE: usize = 1000;

/// The sides of an assertion, in the order that its author gave them.
#[derive(Deserialize)]
pub struct Sides {
    actual: Option<String>,
    expected: Option<String>,
}

impl Sides {
    /// Authors often give the sides the wrong way round. The expected one is that which the step
    /// was given among its `arguments`.
    pub fn assertion(&self, arguments: &[String]) -> Assertion {
        let mut actual = self.actual.as_deref();
        let mut expected = self.expected.as_deref();
        if !is_among(expected, arguments) {
            if expected.is_some() && is_among(actual, arguments) {
                std::mem::swap(&mut actual, &mut expected);
            } else if self.says_only_false() {
                return Assertion {
                    actual: None,
                    expected: None,
                };
            }
        }
        Assertion {
            actual: unless_long(actual),
            expected: unless_long(expected),
        }
    }

    /// As `assert.ok` and `assertTrue` do.
    fn says_only_false(&self) -> bool {
        self.actual.as_deref() == Some("false") && self.expected.as_deref() == Some("true")
    }
}

fn is_among(side: Option<&str>, arguments: &[String]) -> bool {
    side.is_some_and(|side| arguments.iter().any(|argument| is_same(argument, side)))
}

/// A step may turn "12.50" into a number before it compares.
fn is_same(argument: &str, side: &str) -> bool {
    match (argument.parse::<f64>(), side.parse::<f64>()) {
        (Ok(argument), Ok(side)) => argument == side,
        _ => argument == side,
    }
}

fn unless_long(value: Option<&str>) -> Option<String> {
    let value = value?;
    (value.len() <= LONGEST_VALUE).then(|| value.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(actual: &str, expected: &str, arguments: &[&str]) -> Option<String> {
        let sides = Sides {
            actual: Some(actual.into()),
            expected: Some(expected.into()),
        };
        let arguments: Vec<String> = arguments.iter().map(|&text| text.into()).collect();
        sides.assertion(&arguments).actual
    }

    #[test]
    fn the_side_that_the_step_was_not_given_is_the_actual_one() {
        assert_eq!(found("7", "9", &["9"]).unwrap(), "7");
        assert_eq!(found("9", "7", &["9"]).unwrap(), "7");
        assert_eq!(found("12.5", "3.0", &["pens", "12.50"]).unwrap(), "3.0");
        assert_eq!(found("", "full", &[""]).unwrap(), "full");
    }

    #[test]
    fn the_authors_order_stands_where_the_arguments_do_not_decide() {
        assert_eq!(found("3", "5", &["3", "5"]).unwrap(), "3");
        assert_eq!(found("3", "0", &[]).unwrap(), "3");
    }

    #[test]
    fn a_condition_that_is_false_gives_no_value() {
        assert_eq!(found("false", "true", &["9"]), None);
        assert_eq!(found("false", "true", &["true"]).unwrap(), "false");
    }
}
