//! `init` in projects of each kind, and a team that forgets `--results`.

use std::process::Command;

use crate::project::{Project, ROLL, Ran, holds, lacks};

const FOREIGN: &str =
    "Feature: Lending\nScenario: A loan\nGiven a registered member\nThen 2 volumes are out\n";

const WORKFLOW: &str = ".github/workflows/rulebook.yml";
const NEEDS_CUCUMBER_JS: &str = r#"{"devDependencies": {"@cucumber/cucumber": "12"}}"#;
const BEHAVE_STEPS: &str = "from behave import given\n";

/// A file whose name ends in `.feature` and whose text is empty gets a scenario.
fn project_of(files: &[(&str, &str)]) -> Project {
    let project = Project::with(&[]);
    for (path, text) in files {
        let is_spec = path.ends_with(".feature") && text.is_empty();
        project.write(path, if is_spec { FOREIGN } else { text });
    }
    project
}

/// The keys that `init` writes about the suite, with no comments. Rulebook must accept them.
#[track_caller]
fn keys_for(files: &[(&str, &str)]) -> String {
    let project = project_of(files);
    project.run("init").exits(0).omits("rulebook steps");
    project.run("build --no-run").exits(0);
    let settings = project.read("rulebook.toml");
    let mut keys = String::new();
    for line in settings.lines().take_while(|line| !line.starts_with('[')) {
        let is_for_any_suite = line.starts_with("always") || line.starts_with("runs");
        if !line.is_empty() && !line.starts_with('#') && !is_for_any_suite {
            keys += &format!("{line}\n");
        }
    }
    keys
}

fn keys_for_scripts(scripts: &str) -> String {
    let manifest = format!(r#"{{"scripts": {{{scripts}}}}}"#);
    keys_for(&[("package.json", &manifest), ("features/a.feature", "")])
}

fn git(project: &Project, arguments: &str) -> Ran {
    let mut git = Command::new("git");
    Ran::of(git.args(arguments.split(' ')).current_dir(project.path("")))
}

#[test]
fn exploring_is_offered_where_there_are_live_steps_and_is_left_off() {
    let project = project_of(&[
        ("package.json", NEEDS_CUCUMBER_JS),
        ("features/a.feature", ""),
    ]);
    project.run("init").exits(0).says("may act on real systems");
    let settings = project.read("rulebook.toml");
    holds(&settings, "\nalways = \"@always\"\n");
    holds(&settings, "\n# [explore]\n");
}

#[test]
fn the_script_that_runs_the_whole_suite_is_the_command() {
    lacks(&keys_for_scripts(r#""test": "cucumber-js""#), "command");
    for (scripts, chosen) in [
        (r#""pretest": "tsc", "test": "cucumber-js""#, "test"),
        (
            r#""test": "jest", "e:watch": "cucumber-js", "stories": "A=1 cucumber-js""#,
            "stories",
        ),
        (
            r#""test": "npm run unit && npm run bdd:all", "bdd:all": "cucumber-js -b", "b": "cucumber-js""#,
            "bdd:all",
        ),
        (
            r#""test": "npm run build && npm run bdd", "bdd": "cucumber-js""#,
            "test",
        ),
        (
            r#""test": "start-server-and-test start 3000 bdd", "bdd": "cucumber-js""#,
            "test",
        ),
    ] {
        holds(
            &keys_for_scripts(scripts),
            &format!("command = \"npm run {chosen}\"\n"),
        );
    }
}

#[test]
fn a_profile_of_cucumber_js_gives_the_folders_and_the_tags() {
    let understood =
        "features = \"specs\"\nrunner = \"cucumber-js\"\ntags = \"not @wip\"\nwhole = true\n";
    let untagged = "features = \"features\"\nrunner = \"cucumber-js\"\nwhole = true\n";
    let unknown = "whole = false\n";
    for (file, text, expected) in [
        (
            "cucumber.json",
            r#"{"ci": {"tags": "@x"}, "default": {"paths": ["./specs/**/*.feature"], "tags": "not @wip"}}"#,
            understood,
        ),
        (
            "cucumber.mjs",
            "export default {\n  // tags: '@old',\n  worldParameters: { tags: 'x' },\n  paths: ['specs'],\n  tags: 'not @wip'\n}",
            understood,
        ),
        (
            "cucumber.js",
            "const all = ['specs/', '--require features', '--tags \"not @wip\"'].join(' ')\nmodule.exports = { default: all }",
            understood,
        ),
        (
            "cucumber.yml",
            "smoke:\n  tags: '@x'\ndefault:\n  paths:\n  - specs/**/*.feature\n  tags: not @wip # for now\n",
            understood,
        ),
        (
            "cucumber.cjs",
            "module.exports = { default: { parallel: 2 }, smoke: { tags: '@smoke' } }",
            untagged,
        ),
        (
            "cucumber.js",
            "module.exports = { default: { tags: process.env.TAGS || 'not @wip' } }",
            unknown,
        ),
        (
            "cucumber.js",
            "module.exports = { default: { ...require('./base') } }",
            unknown,
        ),
        (
            "cucumber.js",
            "module.exports = require('./config/cucumber')",
            unknown,
        ),
        (
            "cucumber.json",
            r#"{"default": {"paths": ["specs/a*.feature"]}}"#,
            unknown,
        ),
    ] {
        let keys = keys_for(&[
            ("package.json", NEEDS_CUCUMBER_JS),
            (file, text),
            ("specs/a.feature", ""),
            ("features/b.feature", ""),
            ("node_modules/other/features/c.feature", ""),
        ]);
        assert!(keys.ends_with(expected), "{text}\n{keys}");
    }
}

#[test]
fn python_projects_keep_their_environments_and_filters() {
    let behave = [
        ("features/a.feature", ""),
        ("features/steps/all.py", BEHAVE_STEPS),
    ];
    let with = |file, text| keys_for(&[behave[0], behave[1], (file, text)]);
    holds(
        &with("setup.cfg", "[behave]\ntags = ~@wip\n  -slow\n"),
        "tags = \"not @wip and not @slow\"",
    );
    holds(
        &with(
            "pyproject.toml",
            "[tool.behave]\ndefault_tags = ['not @wip']",
        ),
        "tags = \"not @wip\"",
    );
    holds(
        &with("features/environment.py", "scenario.skip()"),
        "whole = false",
    );
    holds(
        &with("Pipfile", ""),
        "command = \"pipenv run python -m behave\"",
    );

    let some = "from pytest_bdd import scenario\n@scenario('a.feature', 'Another')\n";
    let keys = keys_for(&[("tests/a.feature", ""), ("tests/test_a.py", some)]);
    assert_eq!(
        keys,
        "features = \"tests\"\nrunner = \"pytest-bdd\"\nwhole = false\n"
    );

    for (lock_file, tool) in [("uv.lock", "uv"), ("poetry.lock", "poetry")] {
        let project = project_of(&[
            (lock_file, ""),
            ("api/pyproject.toml", ""),
            ("api/features/a.feature", ""),
            ("api/features/steps/all.py", BEHAVE_STEPS),
        ]);
        project.write(".git/HEAD", "");
        project.run("init").exits(0);
        let command = format!("command = \"cd api && {tool} run python -m behave\"");
        holds(&project.read("rulebook.toml"), &command);
        holds(&project.read(WORKFLOW), &format!("pipx install {tool}"));
    }
}

#[test]
fn a_jvm_build_gets_the_goals_that_run_its_suite() {
    let keys_with = |build: (&str, &str), class: &str, annotation: &str| {
        let path = format!("src/test/java/shop/{class}.java");
        let source = format!("package shop;\n@IncludeEngines(\"cucumber\")\n{annotation}");
        keys_for(&[
            build,
            (&path, &source),
            ("src/test/resources/shop/a.feature", ""),
        ])
    };
    let pom = ("pom.xml", "io.cucumber");
    let usual = "features = \"src/test/resources\"\nrunner = \"cucumber-jvm\"\nwhole = true\n";
    assert_eq!(
        keys_with(pom, "RunTest", "@SelectPackages(\"shop\")"),
        usual
    );
    holds(&keys_with(pom, "RunCukes", ""), "test -Dtest=RunCukes ");
    holds(
        &keys_with(("pom.xml", "maven-failsafe-plugin"), "RunIT", ""),
        " verify\"",
    );
    holds(
        &keys_with(pom, "RunTest", "@ExcludeTags(\"wip\")"),
        "tags = \"not @wip\"",
    );
    holds(
        &keys_with(pom, "RunTest", "@CucumberOptions(tags = \"not @wip\")"),
        "tags = \"not @wip\"",
    );
    holds(
        &keys_with(pom, "RunTest", "@CucumberOptions(tags = Tags.FAST)"),
        "whole = false",
    );
    holds(
        &keys_with(pom, "RunTest", "@SelectPackages(\"shop.cart\")"),
        "whole = false",
    );

    let task = "tasks.register('stories', JavaExec) { mainClass = 'io.cucumber.core.cli.Main' }";
    holds(
        &keys_with(("build.gradle", task), "RunTest", ""),
        " stories\"",
    );
    let keys = keys_for(&[
        (
            "build.gradle.kts",
            "val endToEnd by registering(JvmTestSuite::class)",
        ),
        ("src/endToEnd/resources/a.feature", ""),
    ]);
    holds(&keys, "features = \"src/endToEnd/resources\"");
    holds(&keys, " cleanEndToEnd endToEnd\"");
}

#[test]
fn a_maven_module_builds_the_modules_that_it_needs() {
    let project = project_of(&[
        (".git/HEAD", ""),
        ("pom.xml", "<module>core</module><module>stories</module>"),
        (
            "stories/pom.xml",
            "<dependency><artifactId>shop-core</artifactId></dependency>",
        ),
        ("stories/src/test/resources/a.feature", ""),
    ]);
    Ran::of(
        project
            .command()
            .current_dir(project.path("stories"))
            .arg("init"),
    )
    .exits(0);
    holds(
        &project.read("stories/rulebook.toml"),
        "-f ../pom.xml -pl stories -am test\"",
    );
}

#[test]
fn other_runners_get_a_command_and_its_results() {
    let spec = ("src/test/java/a.feature", "");
    let karate_1 = keys_for(&[
        (
            "pom.xml",
            "<artifactId>karate-junit5</artifactId><version>1.5.1",
        ),
        spec,
    ]);
    holds(&karate_1, "results = [\"target/karate-reports/*.json\"]");
    let karate_2 = keys_for(&[("pom.xml", "<karate.version>2.0.1"), spec]);
    holds(&karate_2, "-Dkarate.options=--format=cucumber:json\"");
    holds(
        &karate_2,
        "results = [\"target/karate-reports/cucumber-json/*.json\"]",
    );

    let manifest = r#"{"scripts": {"e2e": "cypress run --browser chrome"},
        "devDependencies": {"@badeball/cypress-cucumber-preprocessor": "23", "@cucumber/cucumber": "12"}}"#;
    let cypress = keys_for(&[("package.json", manifest), ("cypress/e2e/a.feature", "")]);
    holds(
        &cypress,
        "CYPRESS_messagesOutput=rulebook-results.ndjson npm run e2e\"",
    );

    let manifest = r#"{"devDependencies": {"playwright-bdd": "9"}}"#;
    let playwright = keys_for(&[("package.json", manifest), ("e2e/features/a.feature", "")]);
    holds(
        &playwright,
        "npx --no-install bddgen -c playwright.rulebook",
    );

    let ruby = keys_for(&[("Gemfile", "gem 'cucumber'"), ("features/a.feature", "")]);
    holds(&ruby, "--format message --out rulebook-results.ndjson");

    let cargo = project_of(&[("Cargo.toml", "[[test]]\nname = 'my-rules'\nharness = false")]);
    cargo.run("init").exits(0);
    holds(
        &cargo.read(WORKFLOW),
        "cargo test --test my-rules -- rulebook check",
    );
}

#[test]
fn each_package_of_godog_has_its_own_results() {
    let project = project_of(&[
        ("go.mod", "require github.com/cucumber/godog v0.15.1"),
        (
            "desk/a_test.go",
            "godog.TestSuite{Options: &godog.Options{Format: \"pretty\"}}",
        ),
        ("desk/features/a.feature", ""),
        (
            "van/a_test.go",
            "godog.TestSuite{Options: &godog.Options{Format: \"cucumber:own.json\"}}",
        ),
        ("van/features/a.feature", ""),
        ("example/go.mod", ""),
        ("example/a_test.go", "godog.TestSuite{}"),
    ]);
    let ran = project.run("init").exits(0);
    ran.says("./desk/, set Format")
        .omits("./van/")
        .omits("./example/");
    let results = "results = [\"desk=desk/rulebook-results.json\", \"van=van/own.json\"]";
    holds(&project.read("rulebook.toml"), results);
    assert_eq!(
        project.read(".gitignore"),
        "target/rulebook/\ndesk/rulebook-results.json\n.rulebook/runs.jsonl\n"
    );
}

#[test]
fn the_starter_never_stands_in_for_a_projects_own_specs() {
    for files in [
        &[
            ("settings.gradle", ""),
            ("app/build.gradle", "cucumber"),
            ("app/src/test/resources/a.feature", ""),
        ][..],
        &[("Shop.csproj", ""), ("Specs/a.feature", "")],
        &[
            ("rulebook.toml", "features = ['specs']"),
            ("specs/a.feature", ""),
        ],
        &[("rulebook.toml", "results = ['run.json']")],
        &[("package.json", NEEDS_CUCUMBER_JS)],
    ] {
        let project = project_of(files);
        project.run("init").exits(0);
        assert!(!project.path("features").exists(), "{files:?}");
        assert_ne!(project.run("approve").code, 0, "{files:?}");
    }
}

#[test]
fn suites_of_different_runners_are_set_up_apart() {
    let project = project_of(&[
        ("web/package.json", NEEDS_CUCUMBER_JS),
        ("web/features/a.feature", ""),
        ("the api/behave.ini", ""),
        ("the api/features/a.feature", ""),
    ]);
    let before = project.files("");
    let ran = project.run("init").exits(2);
    ran.says("(cd 'the api' && rulebook init)")
        .says("(cd web && rulebook init)");
    assert!(project.files("") == before);
}

#[test]
fn each_project_of_a_repository_has_a_workflow_at_its_root() {
    let project = project_of(&[("pnpm-lock.yaml", ""), ("package.json", NEEDS_CUCUMBER_JS)]);
    git(&project, "init -q -b develop").exits(0);
    for folder in ["apps/desk", "apps/van"] {
        project.write(&format!("{folder}/package.json"), "{}");
        project.write(&format!("{folder}/features/a.feature"), FOREIGN);
        Ran::of(
            project
                .command()
                .current_dir(project.path(folder))
                .arg("init"),
        )
        .exits(0);
    }

    let desk = project.read(".github/workflows/rulebook-apps-desk.yml");
    holds(&desk, "branches: [\"develop\"]");
    holds(&desk, "run:\n        working-directory: apps/desk\n");
    holds(&desk, "--frozen-lockfile\n        working-directory: .\n");
    holds(&desk, "path: apps/desk/target/rulebook\n");
    holds(&desk, "<!-- rulebook-apps-desk comment -->");
    holds(&desk, "deploy-pages");
    lacks(
        &project.read(".github/workflows/rulebook-apps-van.yml"),
        "deploy-pages",
    );
}

#[test]
fn the_workflow_carries_the_log_that_the_settings_name() {
    let project = project_of(&[("package.json", NEEDS_CUCUMBER_JS)]);
    project.run("init").exits(0);
    holds(
        &project.read("rulebook.toml"),
        "\nruns = \".rulebook/runs.jsonl\"\n",
    );

    project.write("rulebook.toml", "runs = 'past/log.jsonl'");
    project.remove(WORKFLOW);
    project.run("init").exits(0);
    let workflow = project.read(WORKFLOW);
    let (before, after) = workflow.split_once("rulebook check\n").unwrap();
    holds(before, "actions/cache/restore@");
    holds(after, "actions/cache/save@");
    for part in [before, after] {
        holds(part, "path: past/log.jsonl\n");
    }
}

#[test]
fn the_settings_are_read_as_every_command_reads_them() {
    let project = project_of(&[("package.json", NEEDS_CUCUMBER_JS)]);
    git(&project, "init -q").exits(0);
    let settings = "\u{feff}out = './books/../site [1]/'\napproved = '../pages'\n";
    let utf16: Vec<u8> = settings.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("rulebook.toml", utf16);
    project.run("init").exits(0);
    assert_eq!(
        project.read(".gitignore"),
        "/site \\[1]/\n.rulebook/runs.jsonl\n"
    );
    assert_eq!(project.read(".prettierignore"), "/site \\[1]/\n");

    let project = project_of(&[("rulebook.toml", "title = 'T'\nout = site")]);
    project.run("init").exits(2).says("rulebook.toml:2: ");
    assert_eq!(project.files("").len(), 1);

    let project = project_of(&[("rulebook.toml", "features = ['./specs']")]);
    project
        .run("init")
        .exits(0)
        .says("created  specs/first-turn.feature");
    project.run("approve").exits(0);
}

#[test]
fn it_only_adds_to_what_is_there() {
    let project = Project::with(&[("a.feature", FOREIGN)]);
    project.write("behave.ini", "");
    project.write("rulebook.toml", "approved = 'book'");
    project.write(".prettierignore", "dist\r\n*.lock");
    project.write(".gitignore", "/target\n");
    project.run("init").exits(0).says("    runner = \"behave\"");
    assert_eq!(project.read("rulebook.toml"), "approved = 'book'");
    assert_eq!(
        project.read(".prettierignore"),
        "dist\r\n*.lock\r\n/book/\r\ntarget/rulebook/\r\n"
    );
    lacks(&project.read(".gitignore"), "target/rulebook");
    let before = project.files("");
    project.run("init").exits(0);
    assert!(project.files("") == before);
}

#[test]
fn a_team_that_forgets_its_results_is_told_so() {
    Project::with(&[("a.feature", FOREIGN)])
        .run("check")
        .exits(1)
        .says("--results FILE")
        .omits("The nearest are");
    let project = Project::with(&[]);
    project.write("pom.xml", "");
    project.run("check").exits(2).says("--results FILE");
    let mistyped = ROLL.replace("trivia game", "trivia gaem");
    Project::with(&[("a.feature", &mistyped)])
        .run("check")
        .exits(1)
        .says("The nearest are")
        .omits("--results");
}

#[test]
fn the_specs_may_be_in_several_places() {
    let project = Project::with(&[("a.feature", ROLL)]);
    project.write("shared/b.feature", ROLL);
    project.write("README.md", "| Story |\n|-|\n| 1 |\n");
    project
        .run("approve --features features --features shared --features shared/b.feature")
        .exits(0)
        .says("2 scenarios");
    project.write("rulebook.toml", "features = ['features', './shared']");
    project.run("check").exits(0);
    holds(&project.read("docs/rules/shared/b.md"), "A roll moves Chet");
    project.remove("shared");
    project.run("check").exits(2).says("no such folder");
}
