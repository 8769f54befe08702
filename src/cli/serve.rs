//! `rulebook serve`

use std::sync::Arc;

use super::{
    Answer, guarded, print,
    terminal::{self, Severity},
};
use crate::{
    driver::{Driver, Purpose},
    explore::Memory,
    problem::{Problem, Result},
    run::Cancel,
    serve::{Server, Watch},
    store::{JUNIT, Output},
};

pub fn run(driver: &Driver, port: u16) -> Result<Answer> {
    let config = driver.config;
    if config.results.is_empty() && !config.features.exists() {
        let help = "Run from the project's folder, or name the specs with --features PATH.";
        return Err(Problem::new("there are no specs here to serve", help).at(config.features.display(), 0).into());
    }
    let explored = Arc::<Memory>::default();
    let driver = &Driver { cancel: Cancel::default(), explored: Some(&explored), ..*driver };
    let mut watch = Watch::start(config)?;
    let server = Server::start(port)?;
    if port != 0 && server.address.port() != port {
        terminal::aside(&format!("Port {port} is busy or not allowed, so a free one is used."));
    }
    server.rebuild(|| rebuild(driver));
    terminal::bold(&format!("Serving the books at http://{}/", server.address));
    terminal::say("Save a spec to rebuild them. Press Ctrl-C to stop.");
    while let Some(mut cancel) = watch.next_save() {
        // A run that a newer save has outdated starts again, but only once, so that saves cannot starve it.
        let restarting = || match rebuild(&Driver { cancel: cancel.clone(), ..*driver }) {
            Err(_) if cancel.is_requested() => {
                cancel = watch.next_save().unwrap_or_default();
                rebuild(driver)
            }
            built => built,
        };
        // A save never waits for exploring. A new exploration is made while the books without it are served.
        let ((), has_new_exploration) = explored.postponing(|| server.rebuild(restarting));
        if has_new_exploration {
            let quiet = Driver { cancel, on_event: &|_| {}, ..*driver };
            if guarded(|| quiet.run(&Arc::new(Output::in_memory()), Purpose::Serve).map(drop)).is_ok() {
                explored.postponing(|| server.rebuild(|| rebuild(driver)));
            }
        }
    }
    Ok(Answer::Yes)
}

/// The run is made in memory, so that what is served is this run, whatever another command writes meanwhile.
fn rebuild(driver: &Driver) -> Result<Arc<Output>> {
    let books = Arc::new(Output::in_memory());
    let built = guarded(|| {
        let run = driver.run(&books, Purpose::Serve)?;
        print::run(&run, &run.failures());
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
    built.and(written).map(|()| books).inspect_err(|error| terminal::problems(Severity::Error, &error.0))
}
