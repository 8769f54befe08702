//! Takes the stack traces out of other runners' messages. They go to the log, which no Markdown page has.

use std::sync::LazyLock;

use console::strip_ansi_codes;
use regex::Regex;

use super::runners;
use crate::model::{Status, StepResult};

/// Gives a result whose message is the first of `texts` that is more than a trace.
pub fn result(status: Status, texts: &[&str], trace: Option<&str>) -> StepResult {
    let mut result = StepResult::ended(status, first_reason(texts));

    // Some runners skip a step by throwing, and where they did is of no interest.
    if let Some(trace) = trace
        && status != Status::Skipped
    {
        let trace = strip_ansi_codes(trace);
        if trace.trim() != result.message {
            result.logs.push(trace.into());
        }
    }
    result
}

fn first_reason(texts: &[&str]) -> String {
    for text in texts {
        let reason = without_trace(&strip_ansi_codes(text));
        if !reason.is_empty() {
            return reason;
        }
    }
    String::new()
}

/// A whole line that is a frame of a stack trace. A line that only mentions a path or a port is none.
static TRACE_LINE: LazyLock<Regex> = LazyLock::new(|| {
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
    if let Some(reason) = runners::marked_reason(message) {
        return reason;
    }

    let mut kept = Vec::new();
    let mut is_in_traceback = false;
    for (index, line) in message.lines().enumerate() {
        let is_indented = line.starts_with([' ', '\t']);
        if !is_indented {
            is_in_traceback = line == "Traceback (most recent call last):";
        }
        let is_headline = index == 0 && !is_indented;
        let is_trace = is_in_traceback || (!is_headline && TRACE_LINE.is_match(line.trim_end()));
        if !is_trace {
            kept.push(line);
        }
    }
    kept.join("\n").trim().into()
}

#[cfg(test)]
mod tests {
    use super::without_trace;

    #[test]
    fn python_gives_its_reason_last() {
        let traceback = "Traceback (most recent call last):\n  File \"s.py\", line 3, in pay\n    pay(7)\n    ^^^\nKeyError: 7";
        assert_eq!(without_trace(traceback), "KeyError: 7");
        let report = "till = <Till at 0x7f3a>\n\n>   assert till.sum == 3\nE   assert 4 == 3\n\ntest_till.py:9: AssertionError";
        assert_eq!(without_trace(report), "assert 4 == 3");
    }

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
}
