//! Works on all cores, and hands the results over in order.

use std::{collections::BTreeMap, sync::Mutex};

use rayon::prelude::*;

use crate::{locked, problem::Result};

/// Gives `take` what `work` makes of each item that `next` gives. It stops at the earliest error of any of them.
///
/// Items are fetched as cores come free. A result stays in memory until those before it have been taken.
/// `next` and `take` run under a lock, so neither may use the thread pool.
pub fn map_in_order<T: Send, U: Send>(
    mut next: impl FnMut() -> Result<Option<T>> + Send,
    work: impl Fn(T) -> Result<U> + Sync,
    take: impl FnMut(U) -> Result + Send,
) -> Result {
    let items = std::iter::successors(next().transpose(), |last| {
        if last.is_ok() {
            next().transpose()
        } else {
            None
        }
    });
    let queue = Mutex::new(Queue {
        take,
        taken: 0,
        early: BTreeMap::new(),
    });
    items
        .enumerate()
        .par_bridge()
        .try_for_each(|(position, item)| {
            let made = item.and_then(&work);
            locked(&queue).add(position, made)
        })
}

struct Queue<U, F> {
    take: F,
    taken: usize,
    /// What was finished before its turn.
    early: BTreeMap<usize, Result<U>>,
}

impl<U, F: FnMut(U) -> Result> Queue<U, F> {
    fn add(&mut self, position: usize, made: Result<U>) -> Result {
        self.early.insert(position, made);
        while let Some(next) = self.early.remove(&self.taken) {
            // After an error the count stands still, so nothing later is taken.
            (self.take)(next?)?;
            self.taken += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::map_in_order;
    use crate::problem::Problem;

    #[test]
    fn results_come_in_order_and_end_at_the_first_error() {
        let (mut numbers, mut taken) = (0..2000_usize, Vec::new());
        let uneven_work = |number: usize| {
            let same = (0..number % 7 * 1000).fold(number, |same, _| std::hint::black_box(same));
            if same < 1500 {
                Ok(same)
            } else {
                Err(Problem::new(same.to_string(), "").into())
            }
        };
        let ended = map_in_order(
            || Ok(numbers.next()),
            uneven_work,
            |number| {
                taken.push(number);
                Ok(())
            },
        );
        assert_eq!(taken, (0..1500).collect::<Vec<_>>());
        assert_eq!(
            ended.map_err(|error| error.0[0].cause.clone()),
            Err("1500".into())
        );
    }
}
