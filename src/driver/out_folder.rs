//! Opens the output folder, unless a run there would harm the approved pages.

use std::{path::Path, sync::Arc};

use super::{Driver, Event};
use crate::{
    approval::baseline::Listing,
    problem::{Problem, Result},
    report::html,
    store::{BADGE, HOME, HTML, MARKDOWN, OutFolder, Output, overlap, resolved},
};

const KEEP_APART: &str =
    "A run would overwrite what it is compared with. Keep --approved and --out apart.";

impl Driver<'_> {
    /// Locks the output folder, until the result is dropped.
    pub fn open_out(&self) -> Result<OutFolder> {
        let out = &self.config.out;
        require_apart(&self.config.approved, out)?;
        OutFolder::open(out, &|| (self.on_event)(Event::WaitingFor(out)))
    }

    /// The output folder, with no verdict of an earlier run in it, and with room for `reports`.
    pub fn clear_out(&self, reports: &[&str]) -> Result<Arc<Output>> {
        self.try_clear_out(reports)
            .inspect_err(|error| self.emit_error(error))
    }

    fn try_clear_out(&self, reports: &[&str]) -> Result<Arc<Output>> {
        let folder = self.open_out()?;
        folder.withdraw_verdict()?;
        folder.require_room_for(reports)?;
        if folder.require_room_for(&[BADGE]).is_err() {
            let cause = "Rulebook did not write this, so it is kept, and the run has no badge";
            let warning = Problem::new(cause, "To get the badge, move or delete it.");
            self.warn(&[warning.at(folder.name_of(BADGE).display(), 0)]);
        }
        let out = Output::Folder(folder);
        let detail = "It is still going, or it was stopped. Run it again to get the books.";
        out.write(
            HOME,
            html::notice("This run did not finish", detail).as_bytes(),
        )?;
        Ok(Arc::new(out))
    }
}

fn require_apart(approved: &Path, out: &Path) -> Result {
    if is_written_by_a_run(&resolved(approved), out) {
        let cause = format!(
            "the approved folder {} and the output folder {} overlap",
            approved.display(),
            out.display()
        );
        return Err(Problem::new(cause, KEEP_APART).into());
    }
    // A folder that cannot be listed fails later, in the commands that need it.
    let listing = Listing::of(approved).unwrap_or_default();
    for link in &listing.links {
        if is_written_by_a_run(&link.target, out) {
            let cause = format!(
                "this link makes the approved pages overlap the output folder {}",
                out.display()
            );
            let problem = Problem::new(cause, KEEP_APART);
            return Err(problem.at(approved.join(&link.path).display(), 0).into());
        }
    }
    Ok(())
}

fn is_written_by_a_run(place: &Path, out: &Path) -> bool {
    [MARKDOWN, HTML]
        .iter()
        .any(|tree| overlap(&resolved(&out.join(tree)), place))
}
