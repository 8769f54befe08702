//! `rulebook serve`

use std::{
    path::{Path, PathBuf},
    sync::mpsc,
    time::Duration,
};

use notify::{RecursiveMode, Watcher};

use super::{
    Answer, Program,
    args::RunArgs,
    report,
    server::Server,
    session::{self, Purpose, resolved},
    terminal::{self, Severity},
};
use crate::problem::{Problem, Result};

/// An editor's save is several events in a row.
const SETTLE: Duration = Duration::from_millis(15);

pub fn run(program: &Program, args: &RunArgs, port: u16) -> Result<Answer> {
    let (features, out) = (args.places.features(program), args.places.out(program));
    if args.messages.is_empty() && !features.exists() {
        return Err(Problem::new(
            "there are no specs here to serve",
            "Run from the project's folder, or name the specs with --features PATH.",
        )
        .at(features.display(), 0)
        .into());
    }
    let inputs: Vec<PathBuf> = args.messages.iter().map(PathBuf::as_path).chain([features]).map(resolved).collect();
    let outputs: Vec<PathBuf> = args
        .emit_messages
        .iter()
        .map(PathBuf::as_path)
        .chain([out, args.places.approved(program)])
        .map(resolved)
        .collect();
    let cannot_watch = |error| {
        Problem::new(
            format!("cannot watch the specs: {error}"),
            "Raise the system's limit on watched files, or use build.",
        )
    };
    let (changed, changes) = mpsc::channel();
    let watched = inputs.clone();
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_input = |path: &PathBuf| {
            watched.iter().any(|input| path == input || (path.starts_with(input) && !is_editors_own(path)))
                && !outputs.iter().any(|output| path.starts_with(output))
        };
        if event.is_ok_and(|event| event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_input)))
        {
            _ = changed.send(());
        }
    })
    .map_err(cannot_watch)?;
    // An editor that saves by rename, or a checkout, replaces what is watched. Its folder sees that.
    for folder in inputs.iter().filter_map(|input| input.parent()).filter(|folder| folder.exists()) {
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(cannot_watch)?;
    }

    let server = Server::start(port, out.join("html"))?;
    for build in 1.. {
        for input in inputs.iter().filter(|input| Path::is_dir(input)) {
            // A folder may vanish in the middle of a checkout, and the next build will watch it again.
            watcher
                .watch(input, RecursiveMode::Recursive)
                .or_else(|error| if build == 1 { Err(cannot_watch(error)) } else { Ok(()) })?;
        }
        server.rebuild(|| {
            super::guarded(|| rebuild(program, args)).inspect_err(|error| terminal::problems(Severity::Error, &error.0))
        });
        if build == 1 {
            terminal::bold(&format!("Serving the books at http://{}/", server.address));
            terminal::say("Save a spec to rebuild them. Press Ctrl-C to stop.");
        }
        if changes.recv().is_err() {
            break;
        }
        while changes.recv_timeout(SETTLE).is_ok() {}
    }
    Ok(Answer::Yes)
}

/// Editors write swap files and backups while one types, and the page should hold still meanwhile.
fn is_editors_own(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with(".#") || ["~", "#", ".swp", ".swx"].iter().any(|end| name.ends_with(end))
}

fn rebuild(program: &Program, args: &RunArgs) -> Result {
    session::perform(program, args, Purpose::Serve, |run| {
        report::print_run(&run, &report::failures(&run));
        run.write_junit(&[])
    })
}
