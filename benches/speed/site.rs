//! What a reader waits for: a save, the editor, the history and the search.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::json;

use crate::{
    RUNS, SIZE, check, installed_peers,
    measure::{median, once},
    rulebook, shipped_project,
    suites::{self, Shape},
};

pub struct Server {
    child: Child,
    /// Held, so that the server can go on printing.
    _output: Lines<BufReader<ChildStdout>>,
    origin: String,
    agent: ureq::Agent,
}

impl Server {
    pub fn start(mut serve: Command) -> Self {
        let mut child = serve.stdout(Stdio::piped()).spawn().expect("serve starts");
        let mut output = BufReader::new(child.stdout.take().expect("its output is piped")).lines();
        let address = |line: String| {
            Some(
                line[line.find("http://")?..]
                    .trim_end_matches('/')
                    .to_owned(),
            )
        };
        let origin = output
            .by_ref()
            .map_while(Result::ok)
            .find_map(address)
            .expect("serve prints its address");
        Self {
            child,
            _output: output,
            origin,
            agent: ureq::Agent::config_builder().proxy(None).build().into(),
        }
    }

    fn page(&self, path: &str) -> String {
        let response = self.agent.get(format!("{}/{path}", self.origin)).call();
        response
            .and_then(|mut response| response.body_mut().read_to_string())
            .expect("serve answers")
    }

    /// What every request of the editor must carry.
    pub fn token(&self) -> String {
        let home = self.page("");
        let (_, rest) = home.split_once("data-token=\"").expect("it has the editor");
        rest[..32].to_owned()
    }

    pub fn ask_editor(&self, token: &str, action: &str, file: &str, text: &str) -> String {
        let request = self
            .agent
            .post(format!("{}/_rulebook/editor/{action}", self.origin))
            .header("origin", &self.origin)
            .header("x-rulebook-token", token);
        let response = request.send(json!({ "file": file, "text": text }).to_string());
        response
            .and_then(|mut response| response.body_mut().read_to_string())
            .expect("the editor answers")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

pub fn serve(root: &Path) {
    for (name, project, page) in [
        (
            "shipped books",
            shipped_project(root),
            "trivia/17-gold-coins",
        ),
        (
            "ManyFiles",
            suites::project(root, Shape::ManyFiles, SIZE),
            "00000",
        ),
        (
            "OneFile",
            suites::project(root, Shape::OneFile, SIZE),
            "00000",
        ),
    ] {
        let (serve, file) = (
            || rulebook(&project, "serve --port 0"),
            format!("{page}.feature"),
        );
        let save = save_to_page(
            serve(),
            &project.join("features").join(&file),
            &format!("{page}.html"),
        );
        let trial = trial(serve(), &file);
        println!(
            "{name}: a save is served after {:.0} ms, and a trial after {:.1} ms",
            save * 1000.0,
            trial * 1000.0
        );
    }
}

/// The median seconds from saving `feature` until `page` is served with the edit.
pub fn save_to_page(serve: Command, feature: &Path, page: &str) -> f64 {
    let server = Server::start(serve);
    let original = fs::read_to_string(feature).expect("the feature is there");
    let time = |edit| {
        let start = Instant::now();
        let title = format!("Edit number {edit}");
        crate::write(
            feature,
            original.replacen("Feature:", &format!("Feature: {title}"), 1),
        );
        while !server.page(page).contains(&title) {
            assert!(start.elapsed().as_secs() < 60, "the edit is never shown");
            std::thread::sleep(Duration::from_millis(5));
        }
        start.elapsed().as_secs_f64()
    };
    let seconds = median((0..7).map(time).collect());
    crate::write(feature, original);
    seconds
}

/// The median seconds from sending the editor's text until its pictures are back.
fn trial(serve: Command, file: &str) -> f64 {
    let server = Server::start(serve);
    let token = server.token();
    server.ask_editor(&token, "open", file, "");
    // The shipped feature has this as its Background.
    let opening = if file.starts_with("trivia") {
        ""
    } else {
        "Given a trivia game with Chet and Pat\n"
    };
    let time = |roll| {
        let start = Instant::now();
        let answer = server.ask_editor(
            &token,
            "try",
            file,
            &format!(
                "Scenario: A\n{opening}When Chet rolls a {roll}\nThen Chet is on place {roll}"
            ),
        );
        assert!(
            answer.contains(r#""verdict":"passed""#) && answer.contains("<svg"),
            "{answer}"
        );
        start.elapsed().as_secs_f64()
    };
    median((1..=6).map(time).collect())
}

/// Each commit changes one scenario, on one of 50 pages of twenty.
pub fn history(root: &Path) {
    const COMMITS: usize = 1000;
    let project = crate::approved(&root.join("history"), Shape::ManyFiles, COMMITS);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.current_dir(&project).args(arguments.split(' '));
        git
    };
    once(&mut git("init -b main"), 0);
    let mut import = git("fast-import --quiet")
        .stdin(Stdio::piped())
        .spawn()
        .expect("git starts");
    let mut input = import.stdin.take().expect("its input is piped");
    let path = |page: usize| format!("docs/rules/{page:05}.md");
    let mut pages: Vec<String> = (0..50)
        .map(|page| fs::read_to_string(project.join(path(page))).expect("it is approved"))
        .collect();
    for commit in 0..=COMMITS {
        let changed = if commit == 0 {
            0..pages.len()
        } else {
            commit % 50..commit % 50 + 1
        };
        let mut text = format!(
            "commit refs/heads/main\ncommitter Bench <bench@example.com> {commit} +0000\ndata 6\nChange\n"
        );
        for page in changed {
            pages[page] = pages[page].replacen("** ➀", "** ➁", usize::from(commit > 0));
            text += &format!(
                "M 644 inline {}\ndata {}\n{}\n",
                path(page),
                pages[page].len(),
                pages[page]
            );
        }
        input.write_all(text.as_bytes()).expect("git reads it");
    }
    drop(input);
    assert!(import.wait().expect("git ends").success());
    let cost = check(&project, "build --history", 0, RUNS);
    assert!(
        project
            .join("target/rulebook/html/_rulebook/history~p51.html")
            .exists(),
        "every commit is told"
    );
    println!(
        "build --history of {COMMITS} commits {cost}; without the history {}",
        check(&project, "build", 0, RUNS)
    );
}

pub fn search(root: &Path) {
    let project = suites::project(root, Shape::ManyFiles, SIZE);
    once(&mut rulebook(&project, "build"), 0);
    let home = format!(
        "file://{}",
        project.join("target/rulebook/html/index.html").display()
    );
    let timed = Command::new("node")
        .arg(installed_peers(root).join("search.mjs"))
        .arg(home)
        .status();
    assert!(timed.expect("node starts").success());
}
