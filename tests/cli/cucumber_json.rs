//! Cucumber JSON, in each writer's dialect.

mod fitting;
mod karate;
mod oddities;
mod retries;

use serde_json::{Value, json};

use crate::project::{Project, Ran, holds, lacks, shared};

const TILL: &str = "Feature: Till
  Money comes in.
  Background:
    Given an open till
  Rule: Sales add up
    Scenario: One sale
      When 3 is paid
      Then it holds 3
    Scenario Outline: Refunds
      When <sum> is refunded
      Examples:
        | sum |
        | 1   |
        | 2   |
";
const PAGE: &str = "target/rulebook/markdown/till.md";

/// A keyword, a sentence and a line.
type Step = (&'static str, &'static str, usize);

/// Each scenario's title, its own line, its heading's line, and its steps after the Background.
const SCENARIOS: [(&str, usize, usize, &[Step]); 3] = [
    (
        "One sale",
        6,
        6,
        &[("When ", "3 is paid", 7), ("Then ", "it holds 3", 8)],
    ),
    ("Refunds", 13, 9, &[("When ", "1 is refunded", 10)]),
    ("Refunds", 14, 9, &[("When ", "2 is refunded", 10)]),
];

fn step(&(keyword, name, line): &Step) -> Value {
    json!({"keyword": keyword, "name": name, "line": line, "result": {"status": "passed", "duration": 250_000_000}})
}

/// A passing run of the till, as this writer gives it.
fn report(writer: &str) -> Value {
    let mut elements = Vec::new();
    for (row, (name, line, heading, own)) in SCENARIOS.into_iter().enumerate() {
        let (opening, mut steps) = (
            step(&("Given ", "an open till", 4)),
            own.iter().map(step).collect::<Vec<_>>(),
        );
        let keyword = if row == 0 {
            "Scenario"
        } else {
            "Scenario Outline"
        };
        let mut element = json!({"type": "scenario", "keyword": keyword, "name": name, "line": line, "id": "till;a"});
        let mut background =
            json!({"type": "background", "keyword": "Background", "name": "", "steps": [opening]});
        match writer {
            "jvm" | "karate" => elements.push(background),
            "cucumber-rs" => {
                (element["id"], element["name"]) =
                    (json!("till/sales/a"), json!(format!("Sales add up {name}")));
                (background["name"], background["line"]) = (element["name"].clone(), json!(line));
                elements.push(background);
            }
            _ => steps.insert(0, opening),
        }
        for step in &mut steps {
            match writer {
                "cucumber-js" => (step["arguments"], element["line"]) = (json!([]), json!(heading)),
                "pytest-bdd" => {
                    (step["match"], element["line"]) = (json!({"location": ""}), json!(heading));
                    element["id"] = json!(format!("test_a[{row}]"));
                }
                "behave" => {
                    step["location"] =
                        json!(format!("features/till.feature:{}", step["line"].take()));
                    step["result"]["duration"] = json!(0.25);
                }
                "karate" => step["match"] = json!({"location": "karate"}),
                _ => {}
            }
        }
        if writer == "behave" {
            element["location"] =
                json!(format!("features/till.feature:{}", element["line"].take()));
            element["name"] = json!(if row == 0 {
                name.into()
            } else {
                format!("{name} -- @1.{row} ")
            });
        }
        element["steps"] = json!(steps);
        elements.push(element);
    }
    let mut feature = json!({"keyword": "Feature", "name": "Till", "elements": elements});
    let fields = match writer {
        "behave" => json!({"location": "features/till.feature:1"}),
        "jvm" => json!({"uri": "classpath:features/till.feature", "id": "till", "line": 1}),
        "karate" => {
            json!({"uri": "build/till.feature", "name": "build/till.feature", "description": "Till\nMoney comes in."})
        }
        "godog" => json!({"uri": "features/till.feature:6", "id": "till", "line": 1}),
        _ => json!({"uri": "features/till.feature"}),
    };
    feature
        .as_object_mut()
        .unwrap()
        .extend(fields.as_object().unwrap().clone());
    json!([feature])
}

const WRITERS: [&str; 7] = [
    "jvm",
    "godog",
    "cucumber-js",
    "behave",
    "pytest-bdd",
    "karate",
    "cucumber-rs",
];

fn import(project: &Project, command: &str, report: &Value) -> Ran {
    project.write("run.json", serde_json::to_string_pretty(report).unwrap());
    project.run(&format!("{command} --results run.json"))
}

fn till() -> Project {
    Project::with(&[("till.feature", TILL)])
}

fn failure(message: &str) -> Value {
    json!({"status": "failed", "error_message": message})
}

#[test]
fn every_writer_gives_the_same_pages_and_times() {
    let project = till();
    import(&project, "approve", &report("jvm")).exits(0);
    let page = project.read("docs/rules/till.md");
    for words in [
        "> Money comes in.",
        "## Sales add up",
        "### Refunds (sum: 2)",
        "- **Given** an open till",
    ] {
        holds(&page, words);
    }
    for writer in WRITERS {
        import(&project, "check --whole", &report(writer))
            .exits(0)
            .says("3 scenarios: 3 passed")
            .omits("warning");
        holds(
            &project.read("target/rulebook/junit.xml"),
            r#"name="One sale" classname="till" time="0.750""#,
        );
    }
}

#[test]
fn with_no_feature_file_the_results_make_the_page() {
    for writer in WRITERS {
        let project = Project::with(&[]);
        import(&project, "approve", &report(writer))
            .exits(0)
            .says("3 scenarios: 3 passed");
        let pages: String = project.files("docs/rules").into_values().collect();
        for words in [
            "# Till\n",
            "- **Given** an open till\n- **When** 2 is refunded",
            "Refunds (2)",
        ] {
            holds(&pages, words);
        }
    }
}

#[test]
fn results_of_other_specs_are_not_judged() {
    for (from, to) in [
        ("holds 3", "holds 4"),
        ("| 2 ", "| 5 "),
        ("      Then it holds 3\n", ""),
        ("One sale", "A sale"),
    ] {
        for writer in WRITERS {
            let project = Project::with(&[("till.feature", &TILL.replace(from, to))]);
            import(&project, "approve", &report(writer))
                .exits(2)
                .says("has changed since run.json");
        }
    }
    for writer in WRITERS {
        let project = Project::with(&[(
            "till.feature",
            &TILL.replace("holds 3\n", "holds 3\nAnd it is shut\n"),
        )]);
        assert_ne!(
            import(&project, "approve", &report(writer)).code,
            0,
            "{writer}"
        );
        project.write(
            "features/till.feature",
            format!("# Lines may move.\n{TILL}"),
        );
        import(&project, "approve", &report(writer)).exits(0);
    }
}

#[test]
fn an_empty_cut_or_foreign_file_is_never_green() {
    let (project, whole) = (till(), report("jvm").to_string());
    for length in (0..whole.len()).step_by(97).chain([whole.len() - 1]) {
        project.write("run.json", &whole[..length]);
        project
            .run("build --results run.json")
            .exits(2)
            .says("run.json:1");
    }
    project.write("good.json", format!("\u{feff}{whole}\r\n"));
    for (text, code, words) in [
        ("[\n]", 1, "hold no scenario"),
        (
            &format!("{whole}\n1 feature passed"),
            2,
            "run.json:2: other text follows",
        ),
        (
            "[\n{\"size\": 1}]",
            2,
            "run.json:2: this file is not Cucumber JSON",
        ),
        (
            "[{\"uri\": \"a\",\n\"elements\": 7}]",
            2,
            "run.json:2: this file is not Cucumber JSON",
        ),
        (
            r#"<?xml version="1.0"?><testsuites><testsuite name="pytest">"#,
            2,
            "JUnit XML, which holds no steps",
        ),
        (r#"<testsuite name="pytest">"#, 2, "--cucumberjson"),
        ("<testsuite><system-out>@scenario.begin", 2, "-f json -o"),
        (r#"{"scenarioResults": []}"#, 2, "Karate's own JSON"),
    ] {
        project.write("run.json", text);
        project
            .run("build --results good.json run.json")
            .exits(code)
            .says(words);
    }
}

#[test]
fn a_hook_fails_its_scenario_wherever_it_is_listed() {
    let hook = json!([{"result": failure("No till.\n\tat a.B.c(B.java:3)")}]);
    for (writer, place) in [
        ("jvm", "/0/before"),
        ("jvm", "/1/after"),
        ("jvm", "/1/around"),
        ("jvm", "/1/steps/0/after"),
    ] {
        let (project, mut run) = (till(), report(writer));
        let (parent, key) = place.rsplit_once('/').unwrap();
        run[0]["elements"].pointer_mut(parent).unwrap()[key] = hook.clone();
        import(&project, "build", &run)
            .exits(1)
            .says("1 failed, 2 passed")
            .says("No till.");
        lacks(&project.read(PAGE), "B.java");
    }
    let mut run = report("cucumber-js");
    run[0]["elements"][1]["steps"]
        .as_array_mut()
        .unwrap()
        .push(json!({"keyword": "After", "hidden": true, "result": failure("x")}));
    import(&till(), "build", &run)
        .exits(1)
        .says("Refunds (sum: 1)")
        .says("After hook");
    let mut run = report("behave");
    run[0]["elements"][0]["status"] = json!("hook_error");
    import(&till(), "build", &run)
        .exits(1)
        .says("1 failed, 2 passed");
}

#[test]
fn a_step_with_no_result_has_not_passed() {
    let mut run = report("godog");
    run[0]["elements"][0]["steps"][2]["result"].take();
    import(&till(), "build", &run)
        .exits(1)
        .says("The results say nothing of this step");

    let mut run = report("pytest-bdd");
    run[0]["elements"][0]["steps"].as_array_mut().unwrap().pop();
    import(&till(), "build", &run)
        .exits(1)
        .says("Then it holds 3")
        .says("if it is undefined");

    let mut run = report("cucumber-rs");
    run[0]["elements"][1]["steps"][1]["result"]["status"] = json!("skipped");
    import(&till(), "build", &run).exits(1).says("undefined");
}

#[test]
fn what_behaves_filter_left_out_did_not_run() {
    let (project, mut run) = (till(), report("behave"));
    import(&project, "approve", &run).exits(0);
    run[0]["elements"][0]["status"] = json!("skipped");
    run[0]["elements"][0]["steps"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .for_each(|step| _ = step["result"].take());
    import(&project, "check", &run).exits(0).says("1 not run");
    import(&project, "check --whole", &run)
        .exits(1)
        .says("\"One sale\" did not run");
}

#[test]
fn a_repeated_element_is_a_retry_and_an_equal_row_is_not() {
    let mut run = report("godog");
    let mut first = run[0]["elements"][0].clone();
    first["steps"][2]["result"] = failure("It held 2.");
    run[0]["elements"]
        .as_array_mut()
        .unwrap()
        .insert(0, first.clone());
    for project in [till(), Project::with(&[])] {
        import(&project, "build", &run)
            .exits(0)
            .says("3 passed")
            .says("passed only on retry");
    }
    run[0]["elements"].as_array_mut().unwrap().push(first);
    import(&till(), "build", &run)
        .exits(1)
        .says("1 failed, 2 passed");

    let mut run = report("cucumber-rs");
    let steps = run[0]["elements"][1]["steps"].as_array_mut().unwrap();
    steps.insert(
        0,
        json!({"keyword": "When ", "name": "3 is paid", "line": 7, "result": failure("Jammed.")}),
    );
    run[0]["elements"][0]["steps"]
        .as_array_mut()
        .unwrap()
        .push(step(&("Given ", "an open till", 4)));
    import(&till(), "build", &run)
        .exits(0)
        .says("passed only on retry");

    let mut run = report("cucumber-js");
    let again = run[0]["elements"][0].clone();
    run[0]["elements"][0]["steps"][2]["result"] = failure("It held 2.");
    run[0]["elements"].as_array_mut().unwrap().push(again);
    import(&till(), "build", &run)
        .exits(1)
        .says("1 failed, 2 passed");

    let mut run: Value = serde_json::from_str(
        &report("cucumber-js")
            .to_string()
            .replace("2 is ref", "1 is ref"),
    )
    .unwrap();
    run[0]["elements"][1]["steps"][1]["result"] = failure("Jammed.");
    for project in [
        Project::with(&[("till.feature", &TILL.replace("| 2 ", "| 1 "))]),
        Project::with(&[]),
    ] {
        import(&project, "build", &run)
            .exits(1)
            .says("1 failed, 2 passed");
    }
}

#[test]
fn embeddings_are_read_with_or_without_base64() {
    let (project, mut run) = (till(), report("cucumber-js"));
    let step = &mut run[0]["elements"][0]["steps"][1];
    step["embeddings"] = json!([
        {"mime_type": "text/plain", "data": "UGFpZCBpbiBmdWxs"},
        {"mime_type": "text/plain", "data": "done"},
        {"media": {"type": "application/json"}, "data": "{\"sum\":3}", "name": "slip"},
        {"mime_type": "image/png", "data": "iVBO\nRw=="},
    ]);
    (step["output"], step["result"]["duration"]) = (json!(["drawer opened"]), json!(40));
    run[0]["elements"].as_array_mut().unwrap().truncate(1);
    for index in [0, 2] {
        run[0]["elements"][0]["steps"][index]["result"]["duration"] = json!(1);
    }
    import(&project, "build", &run).exits(0);
    let page = project.read(PAGE);
    for words in [
        "  Paid in full\n",
        "  done\n",
        "slip (application/json)",
        "\"sum\": 3",
        ".png)",
    ] {
        holds(&page, words);
    }
    lacks(&page, "drawer opened");
    let site = project.read("target/rulebook/html/till.html");
    holds(&site, "drawer opened");
    // cucumber-js 3 counts in milliseconds.
    holds(&site, ">42 ms<");
}

#[test]
fn karate_has_calls_logs_and_rows_from_code() {
    let spec = "Feature: Users\nScenario Outline: Get <id>\n* call read('in.feature')\n* path <id>\nExamples:\n| users() |\n";
    let step = |keyword: &str, name: &str, line: usize| json!({"keyword": keyword, "name": name, "line": line, "match": {"location": "karate"}, "result": {"status": "passed"}});
    let row = |id: usize| {
        let mut steps = [
            step("*", "call read('in.feature')", 3),
            step("", "in.feature", 3),
            step("> *", "def a = 1", 9),
            step("*", &format!("path {id}"), 4),
        ];
        steps[3]["doc_string"] = json!({"value": "10:15:02 GET took 31 ms"});
        json!({"type": "scenario", "keyword": "Scenario Outline", "name": format!("Get {id}"), "line": 2, "steps": steps})
    };
    let mut run = json!([{"uri": "api/users.feature", "name": "api/users.feature", "description": "Users", "elements": [row(7), row(8)]}]);
    let project = Project::with(&[("api/users.feature", spec)]);
    import(&project, "approve --whole", &run)
        .exits(0)
        .says("2 scenarios: 2 passed");
    let page = project.read("docs/rules/api/users.md");
    holds(
        &page,
        "## Get 8\n\n✅ passed\n\n- **\\*** call read('in.feature')\n- **\\*** path 8\n",
    );
    holds(
        &project.read("target/rulebook/html/api/users.html"),
        "GET took 31 ms",
    );
    run[0]["elements"][1]["steps"][2]["result"] = failure("No login.");
    import(&project, "check", &run).exits(1).says("No login.");
}

#[test]
fn the_files_of_one_run_share_a_feature_and_a_rerun_mends_it() {
    let (mut first, mut second, mut rerun) = (report("godog"), report("godog"), report("godog"));
    first[0]["elements"].as_array_mut().unwrap().truncate(1);
    second[0]["elements"].as_array_mut().unwrap().remove(0);
    second[0]["elements"][1]["steps"][1]["result"] = failure("Jammed.");
    rerun[0]["elements"].as_array_mut().unwrap().drain(..2);
    for project in [till(), Project::with(&[])] {
        for (name, run) in [
            ("a1", &first),
            ("a2", &second),
            ("rerun", &rerun),
            ("none", &json!([])),
        ] {
            project.write(&format!("{name}.json"), run.to_string());
        }
        project
            .run("build --results a*.json --rerun none.json")
            .exits(1)
            .says("1 failed, 2 passed");
        project
            .run("build --results a*.json --rerun rerun.json")
            .exits(0)
            .says("3 passed")
            .says("only on retry");
        project
            .run("build --results a*.json rerun.json")
            .exits(2)
            .says("--rerun");
    }
}

#[test]
#[ignore = "reads outside data from ../shared"]
fn every_official_sample_fits_its_feature_and_gets_its_verdict() {
    let samples = walkdir::WalkDir::new(shared("cucumber-json"))
        .into_iter()
        .flatten()
        .map(|entry| entry.into_path());
    let samples: Vec<_> = samples
        .filter(|path| path.extension().is_some_and(|it| it == "json"))
        .collect();
    assert_eq!(samples.len(), 117);
    for sample in samples {
        let (text, name) = (
            std::fs::read_to_string(&sample).unwrap(),
            sample.file_stem().unwrap().to_str().unwrap(),
        );
        let passes_on_retry = name.starts_with("flaky") && text.contains("\"passed\"");
        let fails = ["\"failed\"", "\"undefined\"", "\"pending\""]
            .iter()
            .any(|word| text.contains(word))
            && !passes_on_retry;
        let feature = shared(&format!("cucumber-json/features/{name}.feature"));
        let ran = Ran::of(
            Project::with(&[])
                .command()
                .args(["build", "--whole", "--results"])
                .arg(&sample)
                .arg("--features")
                .arg(feature),
        );
        ran.exits(i32::from(fails))
            .omits("has changed")
            .omits("did not run");
    }
}
