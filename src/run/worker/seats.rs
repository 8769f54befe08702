//! Shares out a few workers among threads.
//!
//! A thread that has a seat gets the same one again. An exploration opens its plays while its own
//! scenario is open, and would otherwise wait for itself.

use std::{
    sync::{Condvar, Mutex, PoisonError},
    thread::{self, ThreadId},
};

use super::connection::TICK;
use crate::locked;

pub struct Seats {
    holders: Mutex<Vec<Option<Holder>>>,
    freed: Condvar,
}

#[derive(Clone, Copy)]
struct Holder {
    thread: ThreadId,
    /// How many times over the thread holds the seat.
    count: usize,
}

/// The right to one worker, until this is dropped.
pub struct Seat<'a> {
    seats: &'a Seats,
    pub position: usize,
}

impl Seats {
    pub fn new(count: usize) -> Self {
        Self {
            holders: Mutex::new(vec![None; count]),
            freed: Condvar::new(),
        }
    }

    /// Waits for a seat, and calls `while_waiting` now and then.
    pub fn take(&self, while_waiting: impl Fn()) -> Seat<'_> {
        let thread = thread::current().id();
        let mut holders = locked(&self.holders);
        loop {
            let own = holders
                .iter()
                .position(|holder| holder.is_some_and(|holder| holder.thread == thread));
            if let Some(position) = own.or_else(|| holders.iter().position(Option::is_none)) {
                holders[position]
                    .get_or_insert(Holder { thread, count: 0 })
                    .count += 1;
                return Seat {
                    seats: self,
                    position,
                };
            }
            while_waiting();
            (holders, _) = self
                .freed
                .wait_timeout(holders, TICK)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        let slot = &mut locked(&self.seats.holders)[self.position];
        match slot {
            Some(holder) if holder.count > 1 => holder.count -= 1,
            _ => {
                *slot = None;
                self.seats.freed.notify_one();
            }
        }
    }
}
