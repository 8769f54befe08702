//! Cucumber Messages as particular runners write them.

mod oddities;
mod retries;

use serde_json::{Value, json};

use crate::{
    foreign::{Case, edited, failed, messages, passed, source},
    project::{Project, Ran, holds, lacks},
};

fn import(project: &Project, command: &str, run: &[Value]) -> Ran {
    project.write_messages("run.ndjson", run);
    project.run(&format!("{command} --results run.ndjson"))
}

fn without(run: &[Value], text: &str) -> Vec<Value> {
    run.iter()
        .filter(|message| !message.to_string().contains(text))
        .cloned()
        .collect()
}

#[test]
fn reqnroll_lists_only_the_steps_that_started() {
    let with_second_step = |mut run: Vec<Value>| {
        let pickle = run
            .iter_mut()
            .find(|message| message["pickle"].is_object())
            .unwrap();
        let step = json!({"id": "later", "astNodeIds": ["step-shop-0"], "text": "it goes on"});
        pickle["pickle"]["steps"].as_array_mut().unwrap().push(step);
        run
    };
    let project = Project::with(&[]);
    import(
        &project,
        "build",
        &with_second_step(messages(&[("shop", &[failed("A")])])),
    )
    .exits(1);
    holds(
        &project.read("target/rulebook/markdown/shop.md"),
        "it goes on — *skipped*",
    );
    import(
        &project,
        "build",
        &with_second_step(messages(&[("shop", &[passed("A")])])),
    )
    .exits(2)
    .says("leaves out a step");

    let mut ignored = without(
        &messages(&[("shop", &[passed("A"), passed("B")])]),
        r#""testStepId":"test-shop-1""#,
    );
    ignored
        .iter_mut()
        .find(|it| it["testCase"]["id"] == "case-shop-1")
        .unwrap()["testCase"]["testSteps"] = json!([]);
    import(&project, "build --whole", &ignored)
        .exits(0)
        .says("1 passed, 1 skipped");
}

#[test]
fn cypress_may_leave_a_test_case_unstarted() {
    let run = without(
        &messages(&[("shop", &[passed("A"), passed("B")])]),
        "try-shop-1",
    );
    import(&Project::with(&[]), "build", &run)
        .exits(0)
        .says("1 passed, 1 not run");
    import(&Project::with(&[]), "build --whole", &run)
        .exits(1)
        .says("\"B\" did not run");
}

#[test]
fn a_file_may_hold_a_run_for_each_spec_or_a_spec_twice() {
    let run = |name, case| {
        [
            vec![json!({"testRunStarted": {}})],
            messages(&[(name, &[case])]),
        ]
        .concat()
    };
    let project = Project::with(&[]);
    let same_ids = edited(&run("cart", passed("B")), "-cart-", "-shop-");
    import(
        &project,
        "build",
        &[run("shop", passed("A")), same_ids.clone()].concat(),
    )
    .exits(0)
    .says("2 passed");
    let cut = &same_ids[..same_ids.len() - 1];
    import(
        &project,
        "build",
        &[&run("shop", passed("A")), cut].concat(),
    )
    .exits(2)
    .says("no testRunFinished");

    import(
        &project,
        "build",
        &[run("shop", passed("A")), run("shop", passed("A"))].concat(),
    )
    .exits(0)
    .omits("retry");
    import(
        &project,
        "build",
        &[run("shop", failed("A")), run("shop", passed("A"))].concat(),
    )
    .exits(1)
    .says("1 failed");

    // After a reload, the spec's messages come again, and the first attempt never ends.
    let whole = messages(&[("shop", &[passed("A")])]);
    let broken_off = edited(&without(&whole, "Finished"), "try-", "first-try-");
    import(&project, "build", &[broken_off, whole].concat())
        .exits(0)
        .says("1 scenario: 1 passed")
        .omits("retry");
}

#[test]
fn a_playwright_project_is_a_label() {
    let cases = [passed("A").tagged("@story-1")];
    let project = Project::with(&[
        ("pay/shop.feature", &source(&cases)),
        ("pay/README.md", "# Pay\n\n| Story |\n|-|\n| 1 |\n"),
    ]);
    let of = |name: &str| {
        edited(
            &messages(&[("pay/shop", &cases)]),
            "\"features/",
            &format!("\"[{name}]:features/"),
        )
    };
    import(
        &project,
        "approve --whole",
        &[of("big screen"), of("phone")].concat(),
    )
    .exits(0)
    .says("2 passed");
    let pages: Vec<String> = project.files("docs/rules").into_keys().collect();
    assert_eq!(
        pages,
        [
            "big screen/pay/README.md",
            "big screen/pay/shop.md",
            "phone/pay/README.md",
            "phone/pay/shop.md"
        ]
    );
    holds(
        &project.read("docs/rules/phone/pay/README.md"),
        "# Pay (phone)",
    );
}

#[test]
fn pages_that_the_first_release_put_under_a_projects_name_move() {
    let (project, cases) = (
        Project::with(&[]),
        [passed("A").attaching("image/png", b"\x89a picture")],
    );
    let run = |cases: &[Case]| {
        edited(
            &messages(&[("shop", cases)]),
            "\"features/",
            "\"[phone]:features/",
        )
    };
    import(&project, "approve", &run(&cases)).exits(0);
    for page in ["shop.md", "README.md"] {
        let text = project
            .read(&format!("docs/rules/phone/{page}"))
            .replace("format 3", "format 1");
        project.write(&format!("docs/rules/[phone]_features/{page}"), text);
    }
    project.remove("docs/rules/phone");
    import(
        &project,
        "check",
        &run(&[passed("A").attaching("image/png", b"\x89another")]),
    )
    .exits(1)
    .says("the image changed");
    import(&project, "check", &run(&cases))
        .exits(0)
        .says("in format 1");
    import(&project, "approve", &run(&cases)).exits(0);
    assert!(!project.path("docs/rules/[phone]_features").exists());
    import(&project, "check", &run(&cases))
        .exits(0)
        .omits("format 1");
}

#[test]
fn the_uris_of_the_jvm_lead_to_the_files_here() {
    let (project, cases) = (Project::with(&[]), [failed("A")]);
    project.write("src/specs/com/my shop/pay.feature", source(&cases));
    for start in [
        "classpath:com/my%20shop/",
        "classpath:/com/my%20shop/",
        "file:///D:/job%201/src/specs/com/my%20shop/",
    ] {
        project.write_messages(
            "run.ndjson",
            &edited(&messages(&[("pay", &cases)]), "features/", start),
        );
        let arguments =
            "build --results run.ndjson --features src/specs --repo-url https://example.com/r";
        Ran::of(
            project
                .command()
                .args(arguments.split(' '))
                .env("GITHUB_ACTIONS", "true"),
        )
        .exits(1)
        .says("::error file=src/specs/com/my shop/pay.feature,line=4");
        holds(
            &project.read("target/rulebook/html/com/my shop/pay.html"),
            "example.com/r/src/specs/com/my%20shop/pay.feature#L3",
        );
    }
}

#[test]
fn a_skipped_step_gives_its_reason_and_no_trace() {
    let exception = json!({"message": "Not on Sundays", "stackTrace": "   at Shop.Skip() in C:\\ci\\Shop.cs:line 9"});
    let cases = [
        passed("A"),
        passed("B").ended(json!({"status": "SKIPPED", "exception": exception})),
    ];
    let project = Project::with(&[]);
    import(&project, "build", &messages(&[("shop", &cases)])).exits(0);
    let page = project.read("target/rulebook/html/shop.html");
    holds(&page, "Not on Sundays");
    lacks(&page, "Shop.cs");
}

#[test]
fn a_stream_that_cucumber_js_broke_off_names_the_likely_hook() {
    let meta = json!({"meta": {"implementation": {"name": "cucumber-js"}}});
    import(&Project::with(&[]), "build", &[meta])
        .exits(2)
        .says("BeforeAll");
}

#[test]
fn times_are_in_the_site_and_junit_and_in_no_approved_page() {
    let taking = |seconds: u64| {
        let duration = json!({"seconds": seconds, "nanos": -500_000_000});
        [passed("A").ended(json!({"status": "PASSED", "duration": duration}))]
    };
    let project = Project::with(&[]);
    project
        .has_run(&[("v1.2/pay.now", &taking(2))])
        .run("approve")
        .exits(0);
    project
        .has_run(&[("v1.2/pay.now", &taking(4))])
        .run("check")
        .exits(0);
    holds(
        &project.read("target/rulebook/html/v1.2/pay.now.html"),
        ">3.5 s<",
    );
    holds(
        &project.read("target/rulebook/junit.xml"),
        r#"classname="v1_2.pay_now" time="3.500""#,
    );
}
