//! `rulebook serve` serves the books, and makes them again when a spec is saved.

use std::{sync::Arc, time::Duration};

use super::{
    Answer,
    args::ServeArgs,
    guarded, print,
    terminal::{self, Severity},
};
use crate::{
    driver::{Driver, KeptRun, Purpose, Run, Source, editor::Editor},
    explore::Memory,
    problem::{Problem, Result},
    run::Cancel,
    serve::{Server, Watch},
    store::{JUNIT, Output},
};

/// A run that had to start again cannot be cancelled for this long. The time doubles with each
/// restart, so that saves cannot keep the run from ever finishing.
const FIRST_GRACE: Duration = Duration::from_secs(4);

pub fn run(driver: &Driver, args: &ServeArgs) -> Result<Answer> {
    require_specs(driver)?;
    let explored = Arc::<Memory>::default();
    let driver = &Driver {
        cancel: Cancel::default(),
        explored: Some(&explored),
        ..*driver
    };

    let watch = Watch::start(driver.config)?;
    let mut editor = None;
    if !args.read_only {
        editor = Editor::new(driver).map(Arc::new);
    }
    let server = Server::start(args.port, editor.clone())?;
    if args.port != 0 && server.address.port() != args.port {
        let port = args.port;
        terminal::aside(&format!(
            "Port {port} is busy or not allowed, so a free one is used."
        ));
    }

    let builder = Builder {
        driver,
        server: &server,
        watch: &watch,
        editor: editor.as_deref(),
    };
    server.rebuild(|| builder.build_latest());
    terminal::bold(&format!("Serving the books at http://{}/", server.address));
    if !args.read_only
        && let Some(reason) = driver.config.why_no_live_steps()
    {
        terminal::aside(&format!(
            "There is no editor: {}. {}",
            reason.cause, reason.help
        ));
    }
    terminal::say("Save a spec to rebuild them. Press Ctrl-C to stop.");
    loop {
        watch.wait_for_save();
        // A save never waits for exploring. The books are served without a new exploration while
        // it is made, and are then built again.
        if driver.config.workers.is_some() {
            builder.follow_save_of_a_team();
        } else {
            builder.follow_save(&explored);
        }
    }
}

fn require_specs(driver: &Driver) -> Result {
    let config = driver.config;
    if config.source.is_imported() || config.features.exists() {
        return Ok(());
    }
    let mut help = String::new();
    if !driver.embedded.is_empty() {
        help += "To start a project here, run: rulebook init\n";
    }
    help += "Run from the project's folder, or name the specs with --features PATH.";
    let problem = Problem::new("there are no specs here to serve", help);
    Err(problem.at(config.features.display(), 0).into())
}

struct Builder<'a> {
    driver: &'a Driver<'a>,
    server: &'a Server,
    watch: &'a Watch,
    editor: Option<&'a Editor>,
}

impl Builder<'_> {
    fn follow_save(&self, explored: &Memory) {
        while explored.postpones_any_during(|| self.rebuild()) {
            // This run is made only so that its explorations are remembered.
            let explored = self.in_the_background(|driver| {
                driver.run(&Arc::new(Output::in_memory()), Purpose::Serve)?;
                Ok(())
            });
            if explored.is_err() {
                break;
            }
        }
    }

    /// The save may have been of the team's code, so nothing is remembered from before it.
    fn follow_save_of_a_team(&self) {
        let explored = Arc::<Memory>::default();
        let kept = KeptRun::default();
        let driver = &Driver {
            cancel: Cancel::default(),
            explored: Some(&explored),
            kept: Some(&kept),
            ..*self.driver
        };
        let builder = Builder { driver, ..*self };
        if !explored.postpones_any_during(|| builder.rebuild()) {
            return;
        }

        // If exploring breaks down, the run below meets the same error, and shows it.
        _ = builder.in_the_background(|driver| driver.explore_kept_run());
        let driver = Driver {
            cancel: self.watch.current(),
            ..*driver
        };
        if driver.cancel.is_requested() {
            return;
        }
        let books = builder.build(&driver);
        if !driver.cancel.is_requested() {
            self.server.rebuild(|| books);
        }
    }

    fn rebuild(&self) {
        if let Source::Suite(_) = self.driver.config.source {
            // A team's suite may take minutes, so the last books are served until it has run.
            let books = self.build_latest();
            self.server.rebuild(|| books);
        } else {
            self.server.rebuild(|| self.build_latest());
        }
    }

    /// A run that a newer save has outdated starts again.
    fn build_latest(&self) -> Result<Arc<Output>> {
        let mut grace = Duration::ZERO;
        loop {
            if let Some(kept) = self.driver.kept {
                kept.forget();
            }
            let driver = Driver {
                cancel: self.watch.begin(grace),
                ..*self.driver
            };
            match self.build(&driver) {
                Err(_) if driver.cancel.is_requested() => grace = FIRST_GRACE.max(grace * 2),
                built => return built,
            }
        }
    }

    /// The work prints nothing, makes way for the editor, and ends at the next save.
    fn in_the_background(&self, work: impl Fn(&Driver) -> Result) -> Result {
        let quietly = |cancel| {
            let driver = Driver {
                cancel,
                on_event: &|_| {},
                ..*self.driver
            };
            guarded(|| work(&driver))
        };
        let next_save = self.watch.current();
        match self.editor {
            Some(editor) => editor.while_unused(&next_save, quietly),
            None => quietly(next_save),
        }
    }

    /// The books are made in memory, so that no other command can change what is served.
    fn build(&self, driver: &Driver) -> Result<Arc<Output>> {
        let books = Arc::new(Output::in_memory());
        let built = match guarded(|| self.run_and_print(driver, &books)) {
            Ok(()) => copy_to_out(driver, &books).and_then(|out| out.sweep()),
            Err(error) if driver.cancel.is_requested() => return Err(error),
            Err(error) => {
                // The home page says why the run could not be made.
                _ = copy_to_out(driver, &books);
                Err(error)
            }
        };
        built.inspect_err(|error| terminal::problems(Severity::Error, &error.0))?;
        Ok(books)
    }

    fn run_and_print(&self, driver: &Driver, books: &Arc<Output>) -> Result {
        let run = self.run(driver, books)?;
        let failures = run.failures();
        print::run(&run, &failures);
        if run.suite.features.is_empty() && !driver.embedded.is_empty() {
            terminal::say("To start with an example, run: rulebook init");
        }

        let first_failure = failures.first().map(ToString::to_string);
        run.conclude(first_failure.as_deref())?;
        run.write_junit(&[])
    }

    fn run(&self, driver: &Driver, books: &Arc<Output>) -> Result<Run> {
        match self.editor {
            Some(editor) => editor.between_trials(|| driver.run(books, Purpose::Serve)),
            None => driver.run(books, Purpose::Serve),
        }
    }
}

fn copy_to_out(driver: &Driver, books: &Output) -> Result<Arc<Output>> {
    let out = driver.clear_out(&[JUNIT])?;
    books.copy_to(&out)?;
    Ok(out)
}
