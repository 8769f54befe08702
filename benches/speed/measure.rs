//! Times whole processes, and saves under `serve`.

use std::{
    fmt, fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    /// The median time and the highest peak of memory.
    pub fn typical(costs: Vec<Self>) -> Self {
        let megabytes = costs.iter().map(|cost| cost.megabytes).fold(0.0, f64::max);
        Self { seconds: median(costs.iter().map(|cost| cost.seconds).collect()), megabytes }
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:6.2} s {:5.0} MB", self.seconds, self.megabytes)
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// One run, which must end with `code`.
pub fn once(command: &mut Command, code: i32) -> Cost {
    let start = Instant::now();
    let used = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .and_then(|child| child.wait4())
        .expect("the command runs");
    assert_eq!(used.status.code(), Some(code), "{command:?}");
    Cost { seconds: start.elapsed().as_secs_f64(), megabytes: used.rusage.maxrss as f64 / 1e6 }
}

pub fn repeated(runs: usize, mut run: impl FnMut() -> Cost) -> Cost {
    Cost::typical((0..runs).map(|_| run()).collect())
}

/// Sides 0 and 1 take turns, so that a machine that slows down slows both.
pub fn in_turns(runs: usize, mut run: impl FnMut(usize) -> Cost) -> [Cost; 2] {
    let rounds: Vec<[Cost; 2]> = (0..runs).map(|_| [0, 1].map(&mut run)).collect();
    [0, 1].map(|side| Cost::typical(rounds.iter().map(|round| round[side]).collect()))
}

/// The median seconds from saving `feature` until `page` is served with the edit.
pub fn save_to_page(mut serve: Command, feature: &Path, page: &str) -> f64 {
    let mut server = serve.stdout(Stdio::piped()).spawn().expect("serve starts");
    let mut lines = BufReader::new(server.stdout.take().expect("its output is piped")).lines().map_while(Result::ok);
    let address = lines
        .find_map(|line| Some(line.split_once("http://")?.1.trim_end_matches('/').to_owned()))
        .expect("serve prints its address");
    let fetch = || {
        let (mut stream, mut answer) = (TcpStream::connect(&address)?, String::new());
        write!(stream, "GET /{page} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n")?;
        stream.read_to_string(&mut answer).map(|_| answer)
    };
    let original = fs::read_to_string(feature).expect("the feature is there");
    let times = (0..7).map(|edit| {
        let (start, title) = (Instant::now(), format!("Edit number {edit}"));
        fs::write(feature, original.replacen("Feature:", &format!("Feature: {title}"), 1))
            .expect("the feature is saved");
        let shown = (0..2000).any(|_| {
            std::thread::sleep(std::time::Duration::from_millis(5));
            fetch().expect("serve answers").contains(&title)
        });
        shown.then(|| start.elapsed().as_secs_f64())
    });
    let times: Option<Vec<f64>> = times.collect();
    server.kill().and_then(|()| server.wait()).expect("serve stops");
    fs::write(feature, original).expect("the feature is restored");
    median(times.expect("every edit is shown"))
}
