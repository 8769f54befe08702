//! `cargo bench`: Rulebook beside its peers, and against itself at ten times the size.
//!
//! Name parts to run only those: `cargo bench --bench speed -- peers imported`.
//! `huge` and `huge-imported` run only when they are named, and `earlier` only when `RULEBOOK_EARLIER` names another build of the binary.

mod bare;
mod growth;
mod imported;
mod measure;
mod results;
mod site;
mod suites;
mod team_suite;
mod trends;
mod workers;

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use measure::{Cost, once, repeated};
use suites::Shape;

const SIZE: usize = 10_000;
const RUNS: usize = 5;

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if arguments.first().is_some_and(|first| first == "--bare") {
        return bare::run(&arguments[1]);
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !arguments.iter().any(|argument| argument == "--bench") {
        return;
    }
    let named: Vec<&str> = arguments
        .iter()
        .map(String::as_str)
        .filter(|argument| !argument.starts_with('-'))
        .collect();
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
    let parts = [
        ("peers", peers as fn(&Path)),
        ("imported", imported::beside_the_peers),
        ("suite", team_suite::beside_its_command),
        ("screenshots", imported::screenshots),
        ("undefined", undefined),
        ("shipped", shipped),
        ("explored", explored),
        ("earlier", earlier),
        ("changed", changed),
        ("serve", site::serve),
        ("workers", workers::all),
        ("learnt", workers::learnt),
        ("history", site::history),
        ("search", site::search),
        ("trends", trends::with_a_full_log),
        ("growth", growth::all),
        ("dimensions", growth::of_results_and_exploring),
        ("huge", growth::huge),
        ("huge-imported", growth::huge_imported),
    ];
    for (name, part) in parts
        .into_iter()
        .filter(|(name, _)| named.contains(name) || (named.is_empty() && !name.starts_with("huge")))
    {
        println!("\n== {name}");
        part(&root);
    }
}

fn rulebook(project: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulebook"));
    command.current_dir(project).args(arguments.split(' '));
    command
}

fn approved(root: &Path, shape: Shape, size: usize) -> PathBuf {
    let project = suites::project(root, shape, size);
    once(&mut rulebook(&project, "approve"), 0);
    project
}

/// As in CI, the output folder starts empty.
fn check(project: &Path, arguments: &str, code: i32, runs: usize) -> Cost {
    repeated(runs, || {
        _ = fs::remove_dir_all(project.join("target"));
        once(&mut rulebook(project, arguments), code)
    })
}

fn copy(from: &str, to: &Path) {
    let from = Path::new(env!("CARGO_MANIFEST_DIR")).join(from);
    for file in walkdir::WalkDir::new(&from)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let target = to.join(
            file.path()
                .strip_prefix(&from)
                .expect("it is under the root"),
        );
        target
            .parent()
            .map_or(Ok(()), fs::create_dir_all)
            .and_then(|()| fs::copy(file.path(), &target))
            .expect("the file is copied");
    }
}

fn write(path: &Path, content: impl AsRef<[u8]>) {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(path, content))
        .expect("the file is written");
}

/// The folder that has the other tools.
fn installed_peers(root: &Path) -> PathBuf {
    let peer = root.join("peer");
    copy("benches/speed/peer", &peer);
    once(Command::new("npm").current_dir(&peer).arg("install"), 0);
    peer
}

fn cucumber_js(peer: &Path, project: &Path, formats: &[&str]) -> Command {
    let mut node = Command::new("node");
    node.current_dir(project)
        .arg(peer.join("node_modules/@cucumber/cucumber/bin/cucumber.js"));
    node.arg("--import")
        .arg(peer.join("steps.mjs"))
        .args(formats.iter().flat_map(|format| ["--format", format]));
    node
}

fn peers(root: &Path) {
    let peer = installed_peers(root);
    for shape in [Shape::ManyFiles, Shape::OneFile] {
        let project = approved(root, shape, SIZE);
        let features = project.join("features");
        let [ours, bare, js] = measure::in_turns(RUNS, |side| match side {
            0 => check(&project, "check", 0, 1),
            1 => once(
                Command::new(env::current_exe().expect("the benchmark has a path"))
                    .arg("--bare")
                    .arg(&features),
                0,
            ),
            _ => once(&mut cucumber_js(&peer, &project, &["html:report.html"]), 0),
        });
        println!("{shape:?}, {SIZE} scenarios");
        println!("  rulebook check        {ours}");
        println!(
            "  bare cucumber-rs      {bare}   rulebook takes {:.2}x its time",
            ours.seconds / bare.seconds
        );
        println!(
            "  cucumber-js and HTML  {js}   rulebook is {:.1}x faster",
            js.seconds / ours.seconds
        );
    }
}

fn shipped_project(root: &Path) -> PathBuf {
    let project = root.join("shipped");
    _ = fs::remove_dir_all(&project);
    ["features", "docs/rules"]
        .iter()
        .for_each(|folder| copy(folder, &project.join(folder)));
    project
}

fn shipped(root: &Path) {
    let project = shipped_project(root);
    let cost = check(&project, "check", 0, RUNS);
    println!(
        "check of the shipped books {cost}, with {} explored moves",
        explored_moves(&project.join("docs/rules"))
    );
    println!(
        "the same without them      {}",
        check(&project, "check --tags not(@explore)", 0, RUNS)
    );
}

/// As the approved pages count them: each case and each move of a walk, and nothing that was replayed.
fn explored_moves(approved: &Path) -> usize {
    let mut total = 0;
    for page in walkdir::WalkDir::new(approved).into_iter().flatten() {
        let text = fs::read_to_string(page.path()).unwrap_or_default();
        for line in text.lines() {
            if let ["▸", "Tried:" | "Walked:" | "Explored:", count, ..] =
                line.split(' ').collect::<Vec<_>>()[..]
            {
                total += count.parse::<usize>().expect("a count follows");
            }
        }
    }
    total
}

fn explored(root: &Path) {
    growth::tenfold("Walks", SIZE, "check", |walks| {
        let project = root.join(format!("walks-{walks}"));
        let feature = format!(
            "Feature: Walks\nScenario: Walks\nGiven a trivia game with Chet, Pat and Sue\n\
             Then {walks} random walks of 30 moves are taken\n"
        );
        write(&project.join("features/walks.feature"), feature);
        once(&mut rulebook(&project, "approve"), 0);
        println!(
            "{walks} walks have {} moves",
            explored_moves(&project.join("docs/rules"))
        );
        project
    });
}

/// Streamed, because a child's peak memory is counted from this process's own.
fn change_every_scenario(project: &Path) {
    for page in fs::read_dir(project.join("docs/rules"))
        .expect("pages were approved")
        .flatten()
    {
        use std::io::{BufRead, BufReader, BufWriter, Write};
        let edited = project.join("edited");
        let mut out = BufWriter::new(fs::File::create(&edited).expect("the copy is made"));
        let lines = BufReader::new(fs::File::open(page.path()).expect("the page opens"))
            .lines()
            .map_while(Result::ok);
        lines
            .map(|line| line.replace("** ➀", "** ➁"))
            .try_for_each(|line| writeln!(out, "{line}"))
            .expect("the copy is written");
        drop(out);
        fs::rename(edited, page.path()).expect("the page is replaced");
    }
}

/// This build and an earlier one take turns, each on pages that it approved.
fn earlier(root: &Path) {
    let Some(earlier) = env::var_os("RULEBOOK_EARLIER") else {
        return;
    };
    let builds = [
        ("earlier", earlier),
        ("now", env!("CARGO_BIN_EXE_rulebook").into()),
    ];
    let command = |side: usize, project: &Path, arguments: &str| {
        let mut command = Command::new(&builds[side].1);
        command.current_dir(project).args(arguments.split(' '));
        command
    };
    for shape in [Shape::ManyFiles, Shape::OneFile] {
        let projects = [0, 1].map(|side| suites::project(&root.join(builds[side].0), shape, SIZE));
        let compare = |name: &str, arguments: &str, code: i32| {
            let run = |side: usize| {
                _ = fs::remove_dir_all(projects[side].join("target"));
                once(&mut command(side, &projects[side], arguments), code)
            };
            let [was, now] = measure::in_turns(RUNS, run);
            println!(
                "{shape:?}, {name:9} earlier {was}, now {now}, {:.2}x",
                now.seconds / was.seconds
            );
        };
        compare("emitted", "approve --emit-messages run.ndjson", 0);
        compare("live", "check", 0);
        compare("imported", "check --messages run.ndjson", 0);
        projects
            .iter()
            .for_each(|project| change_every_scenario(project));
        compare("changed", "check", 1);
        let [was, now] = [0, 1].map(|side| {
            let serve = command(side, &projects[side], "serve --port 0");
            site::save_to_page(
                serve,
                &projects[side].join("features/00000.feature"),
                "00000.html",
            )
        });
        println!(
            "{shape:?}, a save    earlier {was:6.2} s, now {now:6.2} s, {:.2}x",
            now / was
        );
    }
}

fn changed(root: &Path) {
    for shape in [Shape::ManyFiles, Shape::OneFile] {
        let project = approved(root, shape, SIZE);
        let clean = check(&project, "check", 0, RUNS);
        change_every_scenario(&project);
        let dirty = check(&project, "check", 1, RUNS);
        println!(
            "{shape:?}: clean {clean}, every scenario changed {dirty}, {:.1}x",
            dirty.seconds / clean.seconds
        );
    }
}

/// No two steps have the same text, so no suggestion can be remembered whole.
fn undefined(root: &Path) {
    let projects =
        [Shape::ManyFiles, Shape::Undefined].map(|shape| suites::project(root, shape, SIZE));
    let [passing, undefined] =
        measure::in_turns(RUNS, |side| check(&projects[side], "build", side as i32, 1));
    println!(
        "passing {passing}, all undefined {undefined}, {:.1}x",
        undefined.seconds / passing.seconds
    );
}
