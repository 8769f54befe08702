//! Ten times the input, in each dimension that a user controls.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    RUNS, SIZE, approved, check,
    measure::{self, once},
    rulebook,
    suites::{self, Shape},
    write,
};

const STEPS: &str = "Given a new trivia game\nThen nobody has won\n";

/// Gives the files under `features/` of a project of some size.
type Files = fn(usize) -> Vec<(String, String)>;

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn one_feature(body: String) -> Vec<(String, String)> {
    vec![("a.feature".into(), format!("Feature: F\n{body}"))]
}

const DIMENSIONS: [(&str, Files); 5] = [
    ("Stories", |size| {
        let catalogue = lines(size, |story| format!("| {story} | A rule. |\n"));
        let scenarios = lines(size, |story| {
            format!("@story-{story}\nScenario: S{story}\n{STEPS}")
        });
        [
            vec![(
                "README.md".into(),
                format!("| Story | Rule |\n|-|-|\n{catalogue}"),
            )],
            one_feature(scenarios),
        ]
        .concat()
    }),
    ("Image uses", |size| {
        let image = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg">{}</svg>"#,
            " ".repeat(size * 100)
        );
        let scenarios = lines(size, |number| {
            format!("Scenario: S{number}\n![A picture](i.svg)\n{STEPS}")
        });
        [vec![("i.svg".into(), image)], one_feature(scenarios)].concat()
    }),
    ("Rules", |size| {
        one_feature(lines(size, |number| {
            format!("Rule: R{number}\nScenario: S{number}\n{STEPS}")
        }))
    }),
    ("Links", |size| {
        one_feature(lines(size, |number| {
            format!(
                "Scenario: S{number}\n[The next](a.md#s{})\n{STEPS}",
                number + 1
            )
        }))
    }),
    ("Books", |size| {
        let book = |number| {
            (
                format!("{number}/a.feature"),
                format!("Feature: F\nScenario: S\n{STEPS}"),
            )
        };
        (0..size / 5).map(book).collect()
    }),
];

pub fn tenfold(name: &str, size: usize, arguments: &str, prepare: impl Fn(usize) -> PathBuf) {
    let projects = [size / 10, size].map(prepare);
    let [small, large] = measure::in_turns(RUNS, |side| check(&projects[side], arguments, 0, 1));
    println!(
        "{name:13} {:6}: {small}, {size:6}: {large}, {:.1}x",
        size / 10,
        large.seconds / small.seconds
    );
    projects
        .into_iter()
        .try_for_each(fs::remove_dir_all)
        .expect("the suites are cleared away");
}

pub fn all(root: &Path) {
    for shape in [
        Shape::ManyFiles,
        Shape::OneFile,
        Shape::OutlineRows,
        Shape::TurnsInAGame,
    ] {
        tenfold(&format!("{shape:?}"), SIZE, "check", |size| {
            approved(root, shape, size)
        });
    }
    tenfold("Messages", SIZE, "check --results run.ndjson", |size| {
        let project = suites::project(root, Shape::ManyFiles, size);
        once(
            &mut rulebook(&project, "approve --emit-messages run.ndjson"),
            0,
        );
        println!(
            "{size} scenarios emit {} MB",
            fs::metadata(project.join("run.ndjson"))
                .expect("it is there")
                .len()
                / 1_000_000
        );
        project
    });
    for (name, files) in DIMENSIONS {
        tenfold(name, SIZE, "check", |size| {
            let project = root.join(format!("{name}-{size}"));
            _ = fs::remove_dir_all(&project);
            files(size)
                .into_iter()
                .for_each(|(path, text)| write(&project.join("features").join(path), text));
            once(&mut rulebook(&project, "approve"), 0);
            project
        });
    }
}

pub fn huge(root: &Path) {
    for shape in [Shape::ManyFiles, Shape::OneFile] {
        tenfold(&format!("{shape:?}"), SIZE * 10, "check", |size| {
            approved(root, shape, size)
        });
    }
}
