//! Ten times the input, in each dimension that a user controls.

use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::{
    RUNS, SIZE, approved, check,
    measure::{self, once},
    results::Run,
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
    tenfold_ending_in(0, name, size, arguments, prepare);
}

fn tenfold_ending_in(
    code: i32,
    name: &str,
    size: usize,
    arguments: &str,
    prepare: impl Fn(usize) -> PathBuf,
) {
    let projects = [size / 10, size].map(prepare);
    let [small, large] = measure::in_turns(RUNS, |side| check(&projects[side], arguments, code, 1));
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
            let project = project_with(root, name, size, files(size));
            once(&mut rulebook(&project, "approve"), 0);
            project
        });
    }
}

fn project_with(root: &Path, name: &str, size: usize, files: Vec<(String, String)>) -> PathBuf {
    let project = root.join(format!("{name}-{size}"));
    _ = fs::remove_dir_all(&project);
    for (path, text) in files {
        write(&project.join("features").join(path), text);
    }
    project
}

pub fn of_results_and_exploring(root: &Path) {
    long_texts(root);
    files_of_results(root);
    exploring(root);
}

fn scenarios(count: usize) -> String {
    lines(count, |number| format!("Scenario: S{number}\n{STEPS}"))
}

/// Nothing is approved, so every scenario is in the review too.
fn long_texts(root: &Path) {
    tenfold_ending_in(1, "Long titles", SIZE, "check", |size| {
        let title = "word ".repeat(size * 4);
        let text = format!("Feature: {title}\nRule: {title}\n{}", scenarios(size));
        project_with(root, "titles", size, vec![("a.feature".into(), text)])
    });
    // A page has its Background in each scenario, so here only the text grows.
    tenfold_ending_in(1, "Background", SIZE, "check", |size| {
        let text = "word\n".repeat(size / 5);
        let background = format!("Background:\nGiven a new trivia game\n```\n{text}```\n");
        project_with(
            root,
            "background",
            size,
            one_feature(background + &scenarios(1000)),
        )
    });
    tenfold_ending_in(1, "Tags", 500, "check", |count| {
        let tags = lines(count, |number| format!("@t{number} "));
        let text = format!("{tags}\nFeature: F\n{}", scenarios(1000));
        project_with(root, "tags", count, vec![("a.feature".into(), text)])
    });
}

/// One feature, with a file of results for each of its scenarios.
fn files_of_results(root: &Path) {
    for (name, options) in [
        ("Result files", "--results apart/*.json"),
        ("Rerun files", "--results run.json --rerun apart/*.json"),
    ] {
        tenfold(name, SIZE, &format!("check {options}"), |size| {
            let project = suites::project(root, Shape::OneFile, size);
            let run = Run {
                shape: Shape::OneFile,
                size,
                holder: "nobody",
            };
            run.write_json(&project.join("run.json"));
            run.write_json_apart(&project.join("apart"));
            once(&mut rulebook(&project, &format!("approve {options}")), 0);
            project
        });
    }
}

fn exploring(root: &Path) {
    const GAME: &str = "Background:\nGiven a trivia game with Chet and Pat\n";
    const TURN: &str = "Scenario: A turn\nWhen Chet rolls a 4\nAnd Chet answers correctly\nThen Chet is on place 4\n";
    let approved_with = |name: &str, size, files, settings: &str| {
        let project = project_with(root, name, size, files);
        write(&project.join("rulebook.toml"), settings);
        once(&mut rulebook(&project, "approve"), 0);
        project
    };

    tenfold("Depth", 2000, "check", |depth| {
        let cases = format!(
            "Scenario: Laps\nGiven a planet game with Ann and Ben\n\
             Then every case is tried, {depth} moves deep:\n\
             | facts | player 1's points, player 1's square, the decision |\n\
             | set-up | |\n| moves | rolls to Start or the rest, doing nothing |\n"
        );
        approved_with("depth", depth, one_feature(cases), "")
    });
    tenfold("Always rules", 1000, "check", |count| {
        let rules = lines(count, |number| {
            format!(
                "@always\nScenario: R{number}\nThen nobody holds more than {} gold coins\n",
                number % 200 + 6
            )
        });
        let walks = "Scenario: Walks\nThen 20 random walks of 30 moves are taken\n";
        approved_with(
            "always",
            count,
            one_feature(format!("{GAME}{rules}{walks}")),
            "",
        )
    });
    tenfold("Learnt walks", 3000, "check", |walks| {
        let settings = format!("[explore]\nwalks = {walks}\n");
        approved_with(
            "learnt",
            walks,
            one_feature(format!("{GAME}{TURN}")),
            &settings,
        )
    });
    tenfold("Learnt files", 100, "check", |count| {
        let mut files = Vec::new();
        for number in 0..count {
            files.push((
                format!("{number}.feature"),
                format!("Feature: F{number}\n{GAME}{TURN}"),
            ));
        }
        approved_with("features", count, files, "[explore]\nwalks = 20\n")
    });
}

/// The peak memory of 100,000 scenarios, as they were approved and with every attachment changed.
pub fn huge_imported(root: &Path) {
    let shape = Shape::ManyFiles;
    let size = SIZE * 10;
    let project = suites::project(&root.join("huge-imported"), shape, size);
    for (name, holder, code) in [("unchanged", "nobody", 0), ("all changed", "Chet", 1)] {
        let run = Run {
            shape,
            size,
            holder,
        };
        run.write_json(&project.join("run.json"));
        run.write_messages(&project, &project.join("run.ndjson"));
        if code == 0 {
            once(&mut rulebook(&project, "approve --results run.json"), 0);
        }
        for results in ["run.ndjson", "run.json"] {
            let cost = check(&project, &format!("check --results {results}"), code, 1);
            println!("{size} scenarios, {name:11} from {results:10} {cost}");
        }
    }
    fs::remove_dir_all(project).expect("the suite is cleared away");
}

pub fn huge(root: &Path) {
    for shape in [Shape::ManyFiles, Shape::OneFile] {
        tenfold(&format!("{shape:?}"), SIZE * 10, "check", |size| {
            approved(root, shape, size)
        });
    }
}
