//! `rulebook serve`

use std::{sync::Arc, time::Duration};

use super::{
    Answer, guarded, print,
    terminal::{self, Severity},
};
use crate::{
    driver::{Driver, Purpose, Run, editor::Editor},
    explore::Memory,
    problem::{Problem, Result},
    run::Cancel,
    serve::{Server, Watch},
    store::{JUNIT, Output},
};

/// How long a run that starts again is left to finish, at first. It doubles, so that saves cannot starve the run.
const FIRST_RESPITE: Duration = Duration::from_secs(4);

pub fn run(driver: &Driver, port: u16, is_read_only: bool) -> Result<Answer> {
    let config = driver.config;
    if !config.source.is_imported() && !config.features.exists() {
        let start = if driver.embedded.is_empty() {
            ""
        } else {
            "To start a project here, run: rulebook init\n"
        };
        let help = format!(
            "{start}Run from the project's folder, or name the specs with --features PATH."
        );
        return Err(Problem::new("there are no specs here to serve", help)
            .at(config.features.display(), 0)
            .into());
    }
    let explored = Arc::<Memory>::default();
    let driver = &Driver {
        cancel: Cancel::default(),
        explored: Some(&explored),
        ..*driver
    };
    let (watch, editor) = (
        Watch::start(config)?,
        Editor::new(driver).filter(|_| !is_read_only).map(Arc::new),
    );
    let server = Server::start(port, editor.clone())?;
    if port != 0 && server.address.port() != port {
        terminal::aside(&format!(
            "Port {port} is busy or not allowed, so a free one is used."
        ));
    }
    let builder = Builder {
        driver,
        watch: &watch,
        editor: editor.as_deref(),
    };
    server.rebuild(|| builder.latest());
    terminal::bold(&format!("Serving the books at http://{}/", server.address));
    terminal::say("Save a spec to rebuild them. Press Ctrl-C to stop.");
    loop {
        watch.wait_for_save();
        // A save never waits for exploring. A new exploration is made while the books without it are served.
        while explored.postpones_any_during(|| server.rebuild(|| builder.latest())) {
            let quiet = Driver {
                cancel: watch.current(),
                on_event: &|_| {},
                ..*driver
            };
            if guarded(|| builder.run(&quiet, &Arc::new(Output::in_memory()))).is_err() {
                break;
            }
        }
    }
}

struct Builder<'a> {
    driver: &'a Driver<'a>,
    watch: &'a Watch,
    editor: Option<&'a Editor>,
}

impl Builder<'_> {
    /// A run that a newer save has outdated starts again.
    fn latest(&self) -> Result<Arc<Output>> {
        let mut respite = Duration::ZERO;
        loop {
            let driver = Driver {
                cancel: self.watch.begin(respite),
                ..*self.driver
            };
            match self.build(&driver) {
                Err(_) if driver.cancel.is_requested() => respite = FIRST_RESPITE.max(respite * 2),
                built => return built,
            }
        }
    }

    fn run(&self, driver: &Driver, books: &Arc<Output>) -> Result<Run> {
        let run = || driver.run(books, Purpose::Serve);
        self.editor
            .map_or_else(run, |editor| editor.between_trials(run))
    }

    /// The run is made in memory, so that what is served is this run, whatever another command writes meanwhile.
    fn build(&self, driver: &Driver) -> Result<Arc<Output>> {
        let books = Arc::new(Output::in_memory());
        let built = guarded(|| {
            let run = self.run(driver, &books)?;
            print::run(&run, &run.failures());
            if run.suite.features.is_empty() && !driver.embedded.is_empty() {
                terminal::say("To start with an example, run: rulebook init");
            }
            run.conclude(run.failures().first().map(ToString::to_string).as_deref())?;
            run.write_junit(&[])
        });
        if built.is_err() && driver.cancel.is_requested() {
            return built.map(|()| books);
        }
        let written = driver.clear_out(&[JUNIT]).and_then(|out| {
            books.copy_to(&out)?;
            if built.is_ok() { out.sweep() } else { Ok(()) }
        });
        built
            .and(written)
            .map(|()| books)
            .inspect_err(|error| terminal::problems(Severity::Error, &error.0))
    }
}
