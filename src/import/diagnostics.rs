//! Finds the attachments that only a retry brought, such as a trace. They say nothing about behaviour.

use foldhash::HashSet;

use super::{reading::Attempt, slim::SlimOutcome};
use crate::model::{HookKind, Status};

/// What an attachment belongs to. A hook around one step counts as that step.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    BeforeHooks,
    Step(usize),
    AfterHooks,
}

/// Marks each attachment of `last` that `first` has nothing like, although it got as far.
pub fn mark(last: &mut Attempt, first: &Attempt) {
    let mut usual = HashSet::default();
    for placed in &first.attachments {
        let owner = Owner::at(placed.position, &first.outcome);
        usual.insert((owner, placed.attachment.caption()));
    }

    for placed in &mut last.attachments {
        let owner = Owner::at(placed.position, &last.outcome);
        let attachment = &mut placed.attachment;
        let is_usual = attachment.is_frame() || usual.contains(&(owner, attachment.caption()));
        attachment.is_diagnostic = !is_usual && owner.has_passed_in(&first.outcome);
    }
}

impl Owner {
    /// `position` counts the outcome's steps, and then its hooks.
    fn at(position: usize, outcome: &SlimOutcome) -> Self {
        if position < outcome.steps.len() {
            return Self::Step(position);
        }
        let Some(hook) = outcome.hooks.get(position - outcome.steps.len()) else {
            return Self::AfterHooks;
        };
        match hook.kind {
            HookKind::BeforeStep => Self::Step(hook.position),
            HookKind::AfterStep => Self::Step(hook.position.saturating_sub(1)),
            _ if hook.position == 0 => Self::BeforeHooks,
            _ => Self::AfterHooks,
        }
    }

    fn has_passed_in(self, outcome: &SlimOutcome) -> bool {
        let hooks = outcome.hooks.iter();
        let mut failed_hooks = hooks.filter(|hook| hook.result.status.fails());
        match self {
            Self::BeforeHooks => !failed_hooks.any(|hook| hook.position == 0),
            Self::AfterHooks => !failed_hooks.any(|hook| hook.position > 0),
            Self::Step(position) => {
                let step = outcome.steps.get(position);
                step.is_some_and(|step| step.status() == Status::Passed)
            }
        }
    }
}
