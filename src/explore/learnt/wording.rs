//! A step of the suite, with the places in it where other values can go.

use std::{
    ops::Range,
    sync::{Arc, LazyLock},
};

use regex::Regex;

use super::quantity::Quantity;
use crate::{
    model::{Step, StepKind},
    run::Match,
};

/// An argument such as "$12.50", "10%" or "3 books", of which only the number is varied.
static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^[\p{Sc}#]?([0-9]+(?:\.[0-9]+)?)(?:[%\p{Sc}]| [^0-9]+)?$").expect("it is valid")
});

#[derive(Clone)]
pub struct Wording {
    pub step: Step,
    /// A position among the backend's definitions.
    pub definition: usize,
    /// What the steps of one definition and keyword share, as in "When I add … pens".
    pub phrase: Arc<str>,
    pub slots: Vec<Slot>,
}

#[derive(Clone)]
pub struct Slot {
    pub key: SlotKey,
    pub place: SlotPlace,
}

/// The slots with one key take the same kind of value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SlotKey {
    Argument { definition: usize, number: usize },
    Column { definition: usize, number: usize },
}

#[derive(Clone)]
pub enum SlotPlace {
    Text(Range<usize>),
    Cell { row: usize, column: usize },
}

impl Wording {
    /// Its phrase is its own text without the values, until the corpus settles on one for all.
    pub fn of(step: Step, found: &Match) -> Self {
        let mut slots = argument_slots(&step.text, found);
        slots.extend(cell_slots(&step, found.definition));

        let mut blanked = step.text.clone();
        for slot in slots.iter().rev() {
            if let SlotPlace::Text(range) = &slot.place {
                blanked.replace_range(range.clone(), "…");
            }
        }
        Self {
            phrase: format!("{}{blanked}", step.kind.keyword()).into(),
            definition: found.definition,
            step,
            slots,
        }
    }

    pub fn phrase_without_keyword(&self) -> &str {
        let keyword = self.step.kind.keyword();
        self.phrase.strip_prefix(keyword).unwrap_or(&self.phrase)
    }

    pub fn is_move(&self) -> bool {
        self.step.kind != StepKind::Then
    }

    pub fn is_given(&self) -> bool {
        self.step.kind == StepKind::Given
    }

    pub fn value(&self, slot: usize) -> &str {
        match &self.slots[slot].place {
            SlotPlace::Text(range) => &self.step.text[range.clone()],
            SlotPlace::Cell { row, column } => &self.step.table()[*row][*column],
        }
    }

    pub fn quantity(&self, slot: usize) -> Option<Quantity> {
        Quantity::parse(self.value(slot))
    }

    /// Where a slot is in the step's text. `None` if it is a cell.
    pub fn range(&self, slot: usize) -> Option<Range<usize>> {
        match &self.slots[slot].place {
            SlotPlace::Text(range) => Some(range.clone()),
            SlotPlace::Cell { .. } => None,
        }
    }

    /// The slots in its text that hold something else than a quantity.
    pub fn word_slots(&self) -> Vec<usize> {
        let slots = 0..self.slots.len();
        slots
            .filter(|&slot| self.range(slot).is_some() && self.quantity(slot).is_none())
            .collect()
    }

    pub fn with_value(&self, slot: usize, value: &str) -> Self {
        let mut changed = self.clone();
        changed.set(slot, value);
        changed
    }

    pub fn set(&mut self, slot: usize, value: &str) {
        match self.slots[slot].place.clone() {
            SlotPlace::Text(range) => self.set_text(slot, range, value),
            SlotPlace::Cell { row, column } => {
                if let Some(argument) = &mut self.step.argument {
                    Arc::make_mut(argument).table[row][column] = value.into();
                }
            }
        }
    }

    fn set_text(&mut self, slot: usize, old: Range<usize>, value: &str) {
        self.step.text.replace_range(old.clone(), value);
        let new_end = old.start + value.len();
        self.slots[slot].place = SlotPlace::Text(old.start..new_end);
        for later in &mut self.slots[slot + 1..] {
            if let SlotPlace::Text(range) = &mut later.place {
                *range = range.start - old.end + new_end..range.end - old.end + new_end;
            }
        }
    }
}

/// A pattern's groups may be absent or nested. The slots are the outer ones that are there.
fn argument_slots(text: &str, found: &Match) -> Vec<Slot> {
    let mut ranges: Vec<Range<usize>> = found.arguments.iter().flatten().cloned().collect();
    ranges.sort_by_key(|range| (range.start, std::cmp::Reverse(range.end)));

    let mut slots = Vec::new();
    let mut free_from = 0;
    for range in ranges {
        let is_quoted = text[..range.start].ends_with(['"', '\'']);
        if range.start < free_from || (range.is_empty() && !is_quoted) {
            continue;
        }
        free_from = range.end.max(range.start + 1);
        let key = SlotKey::Argument {
            definition: found.definition,
            number: slots.len(),
        };
        let place = SlotPlace::Text(varied_part(text, range));
        slots.push(Slot { key, place });
    }
    slots
}

/// An argument without its quotes, or only its number if it is an amount.
fn varied_part(text: &str, mut range: Range<usize>) -> Range<usize> {
    for quote in ['"', '\''] {
        let argument = &text[range.clone()];
        if argument.len() >= 2 && argument.starts_with(quote) && argument.ends_with(quote) {
            range = range.start + 1..range.end - 1;
        }
    }
    match AMOUNT
        .captures(&text[range.clone()])
        .and_then(|it| it.get(1))
    {
        Some(number) => range.start + number.start()..range.start + number.end(),
        None => range,
    }
}

fn cell_slots(step: &Step, definition: usize) -> Vec<Slot> {
    let mut slots = Vec::new();
    for (row, cells) in step.table().iter().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            let is_heading = row == 0 && Quantity::parse(cell).is_none();
            if !is_heading {
                let number = column;
                slots.push(Slot {
                    key: SlotKey::Column { definition, number },
                    place: SlotPlace::Cell { row, column },
                });
            }
        }
    }
    slots
}

/// "pens" and "pen" name one thing.
pub fn stem(value: &str) -> &str {
    value.strip_suffix('s').unwrap_or(value)
}
