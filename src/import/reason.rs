//! Other runners mix stack traces into their messages. Those go to the log, which no Markdown page has.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::{Status, StepResult};

/// The reason is the first of `texts` that is more than a trace.
pub fn result<'a>(
    status: Status,
    texts: impl IntoIterator<Item = &'a String>,
    trace: Option<&String>,
) -> StepResult {
    let mut reasons = texts
        .into_iter()
        .map(|text| without_trace(&console::strip_ansi_codes(text)));
    let message = reasons
        .find(|reason| !reason.is_empty())
        .unwrap_or_default();
    // Some runners skip a step by throwing, and where they did is of no interest.
    let trace = trace
        .filter(|_| status != Status::Skipped)
        .map(|trace| console::strip_ansi_codes(trace));
    StepResult {
        logs: trace
            .filter(|trace| trace.trim() != message)
            .map(String::from)
            .into_iter()
            .collect(),
        ..StepResult::ended(status, message)
    }
}

/// A whole line that is a frame of a stack trace. A line that only mentions a path or a port is none.
static FRAME: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        // JavaScript
        r"\s+at (.*[A-Za-z>]:\d+:\d+\)?|.* \((<anonymous>|native|index \d+)\))",
        // The JVM and .NET
        r"\s+at ([^\s(]+\(.*\)( in .*:line \d+| ~?\[.*\])?|.*\.feature:\d+\))",
        r"\s*\.\.\. \d+ (more|common frames omitted)",
        // Python
        r#"\s+File ".*", line \d+.*"#,
        // Ruby and Go
        r"\s*(from )?(\S+\.(rb|feature):\d+|.*\.(rb|feature):\d+:in [`'].*)",
        r"\s+\S+\.go:\d+( \+0x[0-9a-f]+)?",
    ];
    Regex::new(&format!("^(?:{})$", shapes.join("|"))).expect("the pattern is valid")
});

fn without_trace(message: &str) -> String {
    // pytest shows the source, and marks the lines of the reason.
    let marked: Vec<&str> = message
        .lines()
        .filter_map(|line| line.strip_prefix("E   "))
        .collect();
    if !marked.is_empty() && message.lines().any(|line| line.starts_with(">   ")) {
        return marked
            .iter()
            .map(|line| line.trim_start())
            .collect::<Vec<_>>()
            .join("\n");
    }
    let (mut lines, mut in_traceback) = (Vec::new(), false);
    for (index, line) in message.lines().enumerate() {
        let is_indented = line.starts_with([' ', '\t']);
        in_traceback =
            line == "Traceback (most recent call last):" || (in_traceback && is_indented);
        if !in_traceback && ((index == 0 && !is_indented) || !FRAME.is_match(line.trim_end())) {
            lines.push(line);
        }
    }
    lines.join("\n").trim().into()
}

#[cfg(test)]
#[test]
fn python_gives_its_reason_last() {
    let traceback = "Traceback (most recent call last):\n  File \"s.py\", line 3, in pay\n    pay(7)\n    ^^^\nKeyError: 7";
    assert_eq!(without_trace(traceback), "KeyError: 7");
    let report = "till = <Till at 0x7f3a>\n\n>   assert till.sum == 3\nE   assert 4 == 3\n\ntest_till.py:9: AssertionError";
    assert_eq!(without_trace(report), "assert 4 == 3");
}

#[cfg(test)]
#[test]
fn only_the_frames_of_a_trace_are_taken_from_a_message() {
    let reason = "got 503 from shop.test/v1/cart:8080\n  at least one of 31/12/2026.17:00 and w/h=1.5:1\n  at 10:30 it closed\n  at 10:30:15\n  at the gate (shop.test:8080)\nsee app.rb:7";
    for frame in [
        "    at World.<anonymous> (/ci/steps.js:3:36)",
        "    at async file:///ci/steps.mjs:3:36",
        "    at new Promise (<anonymous>)",
        "\tat com.acme.Steps.pay(Steps.java:12)",
        "\tat ✽.it pays(file:///ci/pay.feature:4)",
        "\t... 31 more",
        r"   at Acme.Steps.Pay() in C:\ci\Steps.cs:line 12",
        "  File \"/ci/steps.py\", line 3, in pay",
        r"C:\ci\my job\steps.rb:12:in `block'",
        "features/pay.feature:4:in `it pays'",
        "\t/ci/steps.go:12 +0x1d",
    ] {
        assert_eq!(
            without_trace(&format!("{reason}\n{frame}\n")),
            reason,
            "{frame}"
        );
    }
}
