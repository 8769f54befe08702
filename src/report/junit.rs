//! Writes `junit.xml`: a test case for each scenario, and a failed one for whatever else fails the
//! run.

use std::{borrow::Cow, io, time::Duration};

use quick_xml::events::{BytesDecl, BytesText, Event};

use crate::{
    model::{Feature, Results, Status, Suite, Verdict, total_time, with_label},
    problem::Problem,
    text::visible,
};

type Writer = quick_xml::Writer<Vec<u8>>;

struct TestSuite<'a> {
    name: String,
    class: String,
    time: Option<Duration>,
    cases: Vec<TestCase<'a>>,
}

struct TestCase<'a> {
    name: Cow<'a, str>,
    time: Option<Duration>,
    /// A case that passed has none.
    setback: Option<Box<Setback>>,
}

/// Why a test case did not pass.
struct Setback {
    kind: Kind,
    message: String,
    status: Option<Status>,
    detail: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Skipped,
    Failure,
    Error,
}

/// `pages` has a problem for each page that differs from its approved copy.
pub fn report(suite: &Suite, results: &Results, faults: &[Problem], pages: &[Problem]) -> Vec<u8> {
    let mut suites = Vec::new();
    for (feature, verdicts) in suite.features.iter().zip(&results.verdicts) {
        suites.push(feature_suite(feature, verdicts));
    }
    suites.push(problem_suite("specs", faults, Kind::Failure));
    suites.push(problem_suite("approved pages", pages, Kind::Failure));
    serialise(suites, total_time(results.verdicts.iter().flatten()))
}

/// The report of a run that could not be made.
pub fn errors(problems: &[Problem]) -> Vec<u8> {
    let suite = problem_suite("rulebook", problems, Kind::Error);
    serialise(vec![suite], Duration::ZERO)
}

fn feature_suite<'a>(feature: &'a Feature, verdicts: &[Verdict]) -> TestSuite<'a> {
    let mut cases = Vec::with_capacity(verdicts.len());
    for (scenario, verdict) in feature.scenarios.iter().zip(verdicts) {
        cases.push(TestCase {
            name: Cow::from(&scenario.title),
            time: Some(verdict.duration),
            setback: setback_of(&feature.file, verdict).map(Box::new),
        });
    }
    TestSuite {
        name: with_label(&feature.title, &feature.label),
        class: class_name(&feature.path),
        time: Some(total_time(verdicts)),
        cases,
    }
}

fn setback_of(file: &str, verdict: &Verdict) -> Option<Setback> {
    if let Some(failure) = &verdict.failure {
        let message = &failure.message;
        let detail = format!("{file}:{}: {}\n{message}", failure.line, failure.step);
        return Some(Setback {
            kind: Kind::Failure,
            message: message.replace('\n', " "),
            status: Some(verdict.status),
            detail: Some(detail),
        });
    }
    if verdict.status == Status::Passed {
        return None;
    }
    Some(Setback {
        kind: Kind::Skipped,
        message: verdict.status.word().into(),
        status: None,
        detail: None,
    })
}

/// Jenkins takes what follows the last dot as the class, and the rest as its package.
fn class_name(path: &str) -> String {
    let stem = path.strip_suffix(".feature").unwrap_or(path);
    stem.replace('.', "_").replace('/', ".")
}

fn problem_suite(name: &str, problems: &[Problem], kind: Kind) -> TestSuite<'static> {
    let mut cases = Vec::new();
    for problem in problems {
        let title = if problem.file.is_empty() {
            problem.cause.clone()
        } else {
            problem.place()
        };
        let setback = Setback {
            kind,
            message: problem.cause.replace('\n', " "),
            status: None,
            detail: Some(problem.to_string()),
        };
        cases.push(TestCase {
            name: title.into(),
            time: None,
            setback: Some(Box::new(setback)),
        });
    }
    TestSuite {
        name: name.into(),
        class: name.into(),
        time: None,
        cases,
    }
}

fn serialise(mut suites: Vec<TestSuite>, time: Duration) -> Vec<u8> {
    suites.retain(|suite| !suite.cases.is_empty());
    let mut writer = Writer::new_with_indent(Vec::new(), b' ', 4);
    write_report(&mut writer, &suites, time).expect("writing to memory cannot fail");
    writer.into_inner()
}

fn write_report(writer: &mut Writer, suites: &[TestSuite], time: Duration) -> io::Result<()> {
    let tests: usize = suites.iter().map(|suite| suite.cases.len()).sum();
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuites")
        .with_attribute(("name", "rulebook"))
        .with_attribute(("tests", tests.to_string().as_str()))
        .with_attribute(("skipped", count(suites, Kind::Skipped).as_str()))
        .with_attribute(("failures", count(suites, Kind::Failure).as_str()))
        .with_attribute(("errors", count(suites, Kind::Error).as_str()))
        .with_attribute(("time", seconds(time).as_str()))
        .write_inner_content(|writer| {
            for suite in suites {
                write_suite(writer, suite)?;
            }
            Ok(())
        })?;
    writer.write_indent()
}

fn write_suite(writer: &mut Writer, suite: &TestSuite) -> io::Result<()> {
    let mut element = writer
        .create_element("testsuite")
        .with_attribute(("name", &*clean(&suite.name)))
        .with_attribute(("tests", suite.cases.len().to_string().as_str()))
        .with_attribute(("skipped", count([suite], Kind::Skipped).as_str()))
        .with_attribute(("errors", count([suite], Kind::Error).as_str()))
        .with_attribute(("failures", count([suite], Kind::Failure).as_str()));
    if let Some(time) = suite.time {
        element = element.with_attribute(("time", seconds(time).as_str()));
    }

    let class = clean(&suite.class);
    element.write_inner_content(|writer| {
        for case in &suite.cases {
            write_case(writer, case, &class)?;
        }
        Ok(())
    })?;
    Ok(())
}

fn write_case(writer: &mut Writer, case: &TestCase, class: &str) -> io::Result<()> {
    let mut element = writer
        .create_element("testcase")
        .with_attribute(("name", &*clean(&case.name)))
        .with_attribute(("classname", class));
    if let Some(time) = case.time {
        element = element.with_attribute(("time", seconds(time).as_str()));
    }
    match &case.setback {
        Some(setback) => element.write_inner_content(|writer| write_setback(writer, setback))?,
        None => element.write_empty()?,
    };
    Ok(())
}

fn write_setback(writer: &mut Writer, setback: &Setback) -> io::Result<()> {
    let name = match setback.kind {
        Kind::Skipped => "skipped",
        Kind::Failure => "failure",
        Kind::Error => "error",
    };
    let mut element = writer
        .create_element(name)
        .with_attribute(("message", &*clean(&setback.message)));
    if let Some(status) = setback.status {
        element = element.with_attribute(("type", status.word()));
    }
    match &setback.detail {
        Some(detail) => element.write_text_content(BytesText::new(&clean(detail)))?,
        None => element.write_empty()?,
    };
    Ok(())
}

fn count<'a>(suites: impl IntoIterator<Item = &'a TestSuite<'a>>, kind: Kind) -> String {
    let cases = suites.into_iter().flat_map(|suite| &suite.cases);
    let setbacks = cases.filter_map(|case| case.setback.as_ref());
    let count = setbacks.filter(|setback| setback.kind == kind).count();
    count.to_string()
}

fn seconds(time: Duration) -> String {
    format!("{:.3}", time.as_secs_f64())
}

/// The text with no tab, and no character that XML forbids.
fn clean(text: &str) -> Cow<'_, str> {
    let text = visible(text);
    if text.contains('\t') {
        text.replace('\t', "").into()
    } else {
        text
    }
}
