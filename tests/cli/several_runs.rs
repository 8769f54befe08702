//! Labels and reruns.

use crate::{
    foreign::{failed, messages, passed, source},
    project::{Project, holds, lacks},
};

#[test]
fn labels_keep_services_apart() {
    let project = Project::with(&[]);
    project.write_messages("one.ndjson", &messages(&[("health", &[passed("Bills")])]));
    project.write_messages(
        "out/two.ndjson",
        &messages(&[("health", &[passed("Finds")])]),
    );
    project
        .run("build --results one.ndjson out/two.ndjson")
        .exits(2)
        .says("different health.feature")
        .says("LABEL=");
    project
        .run("approve --results billing=one.ndjson search=out/*.ndjson")
        .exits(0);
    holds(&project.read("docs/rules/search/health.md"), "Finds");

    project.write(
        "ci/rulebook.toml",
        "results = ['billing=../one.ndjson', 'search=../out/two.ndjson']\napproved = '../docs/rules'",
    );
    project.run("check --config ci/rulebook.toml").exits(0);
    project
        .run("check --results billing=one.ndjson")
        .exits(1)
        .says("orphaned  docs/rules/search/health.md");

    project.write("a=b.ndjson", project.read("one.ndjson"));
    project.run("build --results a=b.ndjson").exits(0);
    assert!(project.path("target/rulebook/markdown/health.md").exists());
}

#[test]
fn services_may_share_one_catalogue() {
    let (bills, finds) = (
        [passed("Bills").tagged("@story-1")],
        [passed("Finds").tagged("@story-2")],
    );
    let catalogue = "# Shop\n\n| Story |\n|-|\n| 1 |\n| 2 |\n";
    let project = Project::with(&[
        ("bills.feature", &source(&bills)),
        ("finds.feature", &source(&finds)),
        ("README.md", catalogue),
    ]);
    project.write_messages("one.ndjson", &messages(&[("bills", &bills)]));
    project.write_messages("two.ndjson", &messages(&[("finds", &finds)]));
    let approve = "approve --whole --results billing=one.ndjson search=two.ndjson";
    project.run(approve).exits(0);
    lacks(&project.read("docs/rules/billing/README.md"), "Story 2");
    project
        .run("build --only finds.feature --results billing=one.ndjson search=two.ndjson")
        .exits(0)
        .says("1 scenario:");
    project.write("features/README.md", format!("{catalogue}| 3 |\n"));
    project
        .run(approve)
        .exits(1)
        .says("story 3 has no scenario");
}

#[test]
fn a_label_that_is_a_folder_of_the_specs_has_its_files_there() {
    let cases = [passed("Bills")];
    let project = Project::with(&[("billing/health.feature", &source(&cases))]);
    project.write_messages("one.ndjson", &messages(&[("health", &cases)]));
    project
        .run("approve --whole --results billing=one.ndjson")
        .exits(0)
        .says("docs/rules/billing/health.md");
    project.edit("features/billing/health.feature", "works", "fails");
    project
        .run("check --results billing=one.ndjson")
        .exits(2)
        .says("has changed since");
}

#[test]
fn a_rerun_adds_attempts_and_a_pass_on_retry_is_told() {
    let project = Project::with(&[]);
    project
        .has_run(&[(
            "shop",
            &[passed("A"), passed("B").attaching("text/plain", "Paid")],
        )])
        .run("approve")
        .exits(0);
    project.has_run(&[("shop", &[passed("A"), failed("B")])]);
    project.write_messages(
        "again.ndjson",
        &messages(&[("shop", &[passed("A").left_out(), failed("B")])]),
    );
    project.run("check --rerun again.ndjson").exits(1);
    let last = [
        passed("A").left_out(),
        passed("B").attaching("text/plain", "Paid"),
    ];
    project.write_messages("last.ndjson", &messages(&[("shop", &last)]));
    project
        .run("check --whole --rerun again.ndjson last.ndjson none*.ndjson")
        .exits(0)
        .says("at attempt 3");
    holds(
        &project.read("target/rulebook/summary.md"),
        "1 scenario passed only on retry: \"B\"",
    );
    holds(
        &project.read("target/rulebook/html/index.html"),
        "Passed only on retry",
    );
    project.write(
        "both.ndjson",
        project.read("again.ndjson") + &project.read("last.ndjson"),
    );
    project
        .run("check --rerun both.ndjson")
        .exits(1)
        .says("1 failed");
    project
        .run("check --rerun other=last.ndjson")
        .exits(2)
        .says("same label");
    project.remove("rulebook.toml");
    project
        .run("check --rerun last.ndjson")
        .exits(2)
        .says("--results");
}

#[test]
fn what_only_a_retry_brought_is_shown_and_not_gated() {
    let project = Project::with(&[]);
    let with_hook = |case, attached: &[&str]| {
        let mut run = messages(&[("shop", &[case])]);
        let steps = &mut run
            .iter_mut()
            .find(|it| it["testCase"].is_object())
            .unwrap()["testCase"]["testSteps"];
        steps
            .as_array_mut()
            .unwrap()
            .push(serde_json::json!({"id": "after", "hookId": "hook"}));
        let at = serde_json::json!({"testCaseStartedId": "try-shop-0", "testStepId": "after", "testStepResult": {"status": "PASSED"}});
        run.extend([
            serde_json::json!({"hook": {"id": "hook"}}),
            serde_json::json!({"testStepFinished": at}),
        ]);
        for text in attached {
            let mut attachment = at.clone();
            (attachment["fileName"], attachment["body"]) = (text[..5].into(), (*text).into());
            run.push(serde_json::json!({"attachment": attachment}));
        }
        run
    };
    project.write_messages("clean.ndjson", &with_hook(passed("A"), &["total 3"]));
    project.run("approve --results clean.ndjson").exits(0);
    project.write_messages("first.ndjson", &with_hook(failed("A"), &["total 2"]));
    for (attached, code) in [
        (["total 3", "trace of it"], 0),
        (["total 4", "trace of it"], 1),
    ] {
        project.write_messages("again.ndjson", &with_hook(passed("A"), &attached));
        project
            .run("check --results first.ndjson --rerun again.ndjson")
            .exits(code);
        holds(
            &project.read("target/rulebook/html/shop.html"),
            "trace of it",
        );
    }
    project.write_messages(
        "clean.ndjson",
        &with_hook(passed("A"), &["total 3", "trace of it"]),
    );
    project.run("check --results clean.ndjson").exits(1);
}
