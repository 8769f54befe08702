//! A run split over machines, and merged again.

use crate::project::{Project, ROLL};

fn sharded(count: usize) -> Project {
    let rows: String = (1..=6).map(|roll| format!("| {roll} |\n")).collect();
    let outline = format!(
        "@story-1\nFeature: F\nRule: R\nScenario Outline: S\nGiven a classic trivia game with Al\nWhen Al rolls a <n>\nThen Al is on place <n>\nExamples:\n| n |\n{rows}"
    );
    let project = Project::approved(&[
        ("README.md", "| Story |\n|---|\n| 1 |\n"),
        ("a.feature", &outline),
        ("b.feature", ROLL),
        ("c.feature", "Feature: Later\n"),
    ]);
    for index in 1..=count {
        let share = (7 + count - index) / count;
        project
            .run(&format!(
                "check --shard {index}/{count} --emit-messages {index}.ndjson"
            ))
            .exits(0)
            .says("partial run")
            .says(&format!("{share} scenario"));
    }
    project
}

#[test]
fn shards_merge_in_any_order_into_the_whole_run() {
    let project = sharded(3);
    project
        .run("check --messages 3.ndjson 1.ndjson 2.ndjson")
        .exits(0)
        .says("7 scenarios")
        .omits("partial");
    assert_eq!(
        project.files("target/rulebook/markdown"),
        project.files("docs/rules")
    );
    project.write("docs/rules/gone.md", project.read("docs/rules/b.md"));
    project.edit("features/README.md", "| 1 |", "| 1 |\n| 2 |");
    project
        .run("check --messages 1.ndjson 2.ndjson 3.ndjson")
        .exits(1)
        .says("orphaned")
        .says("story 2 has no scenario");
}

#[test]
fn an_empty_shard_is_fine_unless_the_suite_is_empty() {
    let project = sharded(8);
    project
        .run(&format!(
            "check --messages {}",
            (1..=8)
                .map(|index| format!("{index}.ndjson "))
                .collect::<String>()
        ))
        .exits(0);
    project.run("build --shard 1/2 --name nothing").exits(1);
    ["0/2", "3/2", "1/0", "2"]
        .iter()
        .for_each(|shard| _ = project.run(&format!("build --shard {shard}")).exits(2));
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_named() {
    let project = sharded(3);
    project
        .run("check --messages 1.ndjson 3.ndjson")
        .exits(2)
        .says("shard 2/3 is missing");
    project
        .run("check --messages 1.ndjson 2.ndjson 3.ndjson 2.ndjson")
        .exits(2)
        .says("shard 2/3 is repeated");
    project
        .run("build --shard 2/2 --emit-messages half.ndjson")
        .exits(0);
    project
        .run("check --messages 1.ndjson half.ndjson")
        .exits(2)
        .says("half.ndjson: this is shard 2/2");
    project.edit("features/b.feature", "4", "5");
    project
        .run("build --shard 2/3 --emit-messages 2.ndjson")
        .exits(0);
    project
        .run("check --messages 1.ndjson 2.ndjson 3.ndjson")
        .exits(2)
        .says("shard 2/3 was run from different specs");
}
