//! Works on all cores, and hands the results over in order.

use std::{collections::BTreeMap, iter, sync::Mutex};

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
    let mut has_failed = false;
    let items = iter::from_fn(|| {
        if has_failed {
            return None;
        }
        let item = next();
        has_failed = item.is_err();
        item.transpose()
    });

    let queue = Mutex::new(Queue {
        take,
        next_position: 0,
        waiting: BTreeMap::new(),
    });
    items
        .fuse()
        .enumerate()
        .par_bridge()
        .try_for_each(|(position, item)| {
            let result = item.and_then(&work);
            locked(&queue).add(position, result)
        })
}

struct Queue<U, F> {
    take: F,
    next_position: usize,
    /// The results that were finished before their turn, by position.
    waiting: BTreeMap<usize, Result<U>>,
}

impl<U, F: FnMut(U) -> Result> Queue<U, F> {
    fn add(&mut self, position: usize, result: Result<U>) -> Result {
        self.waiting.insert(position, result);
        while let Some(next) = self.waiting.remove(&self.next_position) {
            // After an error the position stands still, so nothing later is taken.
            (self.take)(next?)?;
            self.next_position += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::map_in_order;
    use crate::problem::{Problem, Result};

    /// Takes longer for some numbers than for others, and fails from 1500 on.
    fn uneven_work(number: usize) -> Result<usize> {
        for round in 0..number % 7 * 1000 {
            std::hint::black_box(round);
        }
        if number >= 1500 {
            return Err(Problem::new(number.to_string(), "").into());
        }
        Ok(number)
    }

    #[test]
    fn results_come_in_order_and_end_at_the_first_error() {
        let mut numbers = 0..2000;
        let mut taken = Vec::new();
        let ending = map_in_order(
            || Ok(numbers.next()),
            uneven_work,
            |number| {
                taken.push(number);
                Ok(())
            },
        );
        assert_eq!(taken, Vec::from_iter(0..1500));
        assert_eq!(ending.unwrap_err().0[0].cause, "1500");
    }
}
