//! Explorations of a loyalty card, whose rules a test changes through an environment variable.

use std::{
    env, fs,
    process::ExitCode,
    sync::atomic::{AtomicU32, Ordering},
};

use cucumber::{World, given, then, when};
use rulebook::{Fact, Frame, Move, Rulebook};

use crate::{Project, holds, process::Running};

const CHANGE: &str = "CARD_RULE";

const SPECS: &str = "  Scenario: A first stamp
    Given a card
    When a drink is bought
    Then the card has 1 stamps

  Scenario: Cases
    Given a card
    Then every case is tried:
      | facts | stamps |

  Scenario: Walks
    Given a card
    Then 40 random walks of 30 moves are taken
";

#[derive(Debug, Default, World)]
struct Card {
    stamps: u32,
    /// No table of cases names this, so only a walk meets a rule about it.
    rewards: u32,
}

fn is_changed(rule: &str) -> bool {
    env::var(CHANGE).is_ok_and(|changed| changed.split('+').any(|one| one == rule))
}

#[given("a card")]
fn a_card(_: &mut Card) {}

#[given(expr = "it starts with {int} stamps")]
fn starts_with(card: &mut Card, stamps: u32) {
    card.stamps = stamps;
}

#[when("a drink is bought")]
fn buy(card: &mut Card) {
    static BOUGHT: AtomicU32 = AtomicU32::new(0);
    assert!(
        !(is_changed("panics") && card.rewards == 1 && card.stamps == 1),
        "the stamp is jammed"
    );
    let is_doubled = (is_changed("fourth") && card.stamps == 3)
        || (is_changed("all") && card.stamps < 4)
        || (is_changed("regulars") && card.rewards == 2)
        || (is_changed("shared state") && BOUGHT.fetch_add(1, Ordering::Relaxed).is_multiple_of(7));
    card.stamps += 1 + u32::from(is_doubled);
    if is_changed("receipts") {
        let number = BOUGHT.fetch_add(1, Ordering::Relaxed) + std::process::id();
        Frame::new(format!("Receipt {number}")).show();
    }
    if !is_changed("endless") {
        card.stamps = card.stamps.min(5);
    }
}

#[when("a reward is claimed")]
fn claim(card: &mut Card) {
    if card.stamps == 5 {
        (card.stamps, card.rewards) = (0, card.rewards + 1);
    }
}

#[when("the card is shown")]
fn show(_: &mut Card) {}

#[then(expr = "the card has {int} stamps")]
fn has_stamps(card: &mut Card, stamps: u32) {
    assert_eq!(card.stamps, stamps);
}

#[then(expr = "{int} rewards were given")]
fn gave_rewards(card: &mut Card, rewards: u32) {
    assert_eq!(card.rewards, rewards);
}

fn moves(card: &Card) -> Vec<Move> {
    let mut moves = vec![
        Move::when("buying", "a drink is bought"),
        Move::when("claiming", "a reward is claimed"),
    ];
    moves.extend(
        (1..=5).map(|stamps| Move::given("stamps", format!("it starts with {stamps} stamps"))),
    );
    if is_changed("endless") {
        moves = vec![Move::when("buying", "a drink is bought")];
        moves.extend((1..=2).map(|far| {
            Move::given(
                "stamps",
                format!("it starts with {} stamps", card.stamps * 2 + far),
            )
        }));
    }
    if is_changed("showing") {
        moves.push(Move::when("showing", "the card is shown").weight(2000));
    }
    if is_changed("no moves") {
        moves.clear();
    }
    if is_changed("order") {
        moves.reverse();
    }
    moves
}

fn facts(card: &Card) -> Vec<Fact> {
    vec![
        Fact::new("stamps", format!("the card has {} stamps", card.stamps)),
        Fact::new("rewards", format!("{} rewards were given", card.rewards)),
    ]
}

pub fn main() -> ExitCode {
    Rulebook::<Card>::new()
        .before(|feature, _, scenario, _| {
            // As under cucumber's own runner, a scenario holds only its own tags.
            assert!(scenario.tags.iter().all(|tag| !feature.tags.contains(tag)));
            Box::pin(async {})
        })
        .explore(moves, facts)
        .main()
}

#[track_caller]
fn run(project: &Project, change: &str, arguments: &str, code: i32) -> String {
    let (found, text) =
        Running::start(project.command("exploring", arguments).env(CHANGE, change)).finish();
    assert_eq!(found, code, "{text}");
    text
}

fn approved() -> Project {
    let project = Project::with(SPECS);
    run(&project, "", "approve", 0);
    project
}

pub fn drafts(project: &Project) -> Vec<String> {
    let files = fs::read_dir(project.0.path().join("target/rulebook/drafts"))
        .into_iter()
        .flatten();
    files
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap())
        .collect()
}

pub const RUN_DRAFTS: &str = "build --features target/rulebook/drafts --out elsewhere";

pub fn a_special_case_is_told_in_words_and_drafted() {
    let project = approved();
    let told = "When the card has 3 stamps, and a drink is bought: the card has 5 stamps; was 4.";
    let text = run(&project, "fourth", "check", 1);
    assert!(
        text.contains("Behaviour changed (1)") && text.contains(told),
        "{text}"
    );
    holds(&text, "Nothing changes in a play where the card has");
    assert!(project.read("target/rulebook/summary.md").contains(told));
    assert!(
        project
            .read("target/rulebook/review.html")
            .contains("it starts with 3 stamps")
    );
    let [draft] = &drafts(&project)[..] else {
        panic!("one change is one draft")
    };
    let steps = "Given a card\n    And it starts with 3 stamps\n    When a drink is bought\n    Then the card has 5 stamps\n";
    assert!(draft.contains(steps), "{draft}");
    run(&project, "fourth", RUN_DRAFTS, 0);
    run(&project, "", RUN_DRAFTS, 1);

    run(&project, "", "check", 0);
    assert!(
        drafts(&project).is_empty(),
        "a draft of a change that is gone"
    );
}

pub fn one_rule_is_one_entry_however_many_cases_it_touches() {
    let project = approved();
    let text = run(&project, "all", "check", 1);
    assert!(text.contains("the card has [3 or less] stamps"), "{text}");
    assert_eq!(
        project
            .read("target/rulebook/summary.md")
            .matches("\n**When the card has")
            .count(),
        1
    );
}

pub fn a_change_that_only_a_walk_meets_is_drafted_too() {
    let project = approved();
    let text = run(&project, "regulars", "check", 1);
    let told = "When 2 rewards were given, the card has 0 stamps, and a drink is bought: \
        the card has 2 stamps; was 1.";
    assert!(text.contains(told), "{text}");
    let review = project.read("target/rulebook/review.html");
    assert!(
        review.contains("the card has <del>1</del> stamps"),
        "{review}"
    );
    run(&project, "regulars", RUN_DRAFTS, 0);
    run(&project, "", RUN_DRAFTS, 1);
}

pub fn a_new_move_is_no_change_of_behaviour_and_hides_none() {
    let project =
        Project::with("Scenario: W\nGiven a card\nThen 40 random walks of 30 moves are taken");
    run(&project, "", "approve", 0);
    let text = run(&project, "showing", "check", 1);
    assert!(
        text.contains("More is explored: 1 new move, “the card is shown”."),
        "{text}"
    );
    assert!(!text.contains("Behaviour changed"), "{text}");

    // The new move crowds out the others, so only a replay of the old walks earns two rewards.
    let text = run(&project, "showing+regulars", "check", 1);
    assert!(text.contains("the card has 2 stamps; was 1."), "{text}");
}

fn records(project: &Project) -> Vec<std::path::PathBuf> {
    let files = fs::read_dir(project.0.path().join("docs/rules/_images")).unwrap();
    let paths = files.map(|file| file.unwrap().path());
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "gz"))
        .collect()
}

pub fn a_damaged_or_missing_record_fails_the_gate_until_it_is_approved_again() {
    let project = approved();
    assert!(
        project
            .read("docs/rules/_images/.gitattributes")
            .contains("linguist-generated")
    );
    let record = &records(&project)[0];
    let whole = fs::read(record).unwrap();
    let with_more = [&whole[..], b"x"].concat();
    for damaged in [
        Some(&whole[..whole.len() - 1]),
        Some(&with_more),
        Some(b""),
        None,
    ] {
        match damaged {
            Some(bytes) => fs::write(record, bytes).unwrap(),
            None => fs::remove_file(record).unwrap(),
        }
        assert!(run(&project, "", "check", 1).contains("is missing or damaged"));
        run(&project, "", "approve", 0);
        run(&project, "", "check", 0);
    }

    run(&project, "fourth", "approve", 0);
    assert_eq!(records(&project).len(), 2, "the old records are deleted");
}

pub fn explorations_of_format_2_pass_and_migrate_with_no_change() {
    let project = approved();
    fs::remove_dir_all(project.0.path().join("docs/rules/_images")).unwrap();
    let released = include_str!("../fixtures/explorations-2.md");
    fs::write(project.0.path().join("docs/rules/a.md"), released).unwrap();
    commit_pages(&project);

    assert!(run(&project, "", "check", 0).contains("a record of each exploration"));
    let text = run(&project, "fourth", "check", 1);
    assert!(text.contains("the card has 5 stamps; was 4."), "{text}");
    let text = run(&project, "regulars", "check", 1);
    assert!(
        text.contains("goes differently when a drink is bought."),
        "{text}"
    );
    run(&project, "", RUN_DRAFTS, 1);

    run(&project, "", "approve", 0);
    assert_eq!(records(&project).len(), 2);
    assert!(run(&project, "", "diff --base HEAD", 0).contains("No changes to the rules"));
}

pub fn the_pictures_of_cases_need_not_repeat() {
    let project =
        Project::with("Scenario: C\nGiven a card\nThen every case is tried:\n| facts | stamps |");
    run(&project, "receipts", "approve", 0);
    run(&project, "receipts", "check", 0);
}

pub fn commit_pages(project: &Project) {
    for arguments in [
        "init -q",
        "add docs",
        "-c user.name=t -c user.email=t@example.com commit -qm pages",
    ] {
        let status = std::process::Command::new("git")
            .args(arguments.split(' '))
            .current_dir(project.0.path())
            .status();
        assert!(status.unwrap().success());
    }
}

pub fn diff_tells_an_explored_change_as_check_does() {
    let project = approved();
    commit_pages(&project);
    run(&project, "fourth", "approve", 0);
    let text = run(&project, "fourth", "diff --base HEAD", 0);
    assert!(
        text.contains("a drink is bought: the card has 5 stamps; was 4."),
        "{text}"
    );
}

pub fn an_edited_draft_is_kept() {
    let project = approved();
    run(&project, "fourth", "check", 1);
    let path = fs::read_dir(project.0.path().join("target/rulebook/drafts"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let edited = fs::read_to_string(&path)
        .unwrap()
        .replace("Found by", "My own words");
    fs::write(&path, &edited).unwrap();
    run(&project, "fourth", "check", 1);
    run(&project, "", "check", 0);
    assert_eq!(drafts(&project), [edited]);
}

pub fn pages_are_the_same_however_the_run_is_made() {
    let project = approved();
    run(&project, "order", "check --jobs 1", 0);
    for shard in 1..=2 {
        run(
            &project,
            "",
            &format!("build --jobs 3 --shard {shard}/2 --emit-messages {shard}.ndjson"),
            0,
        );
    }
    run(&project, "", "check --whole --results 1.ndjson 2.ndjson", 0);
}

pub fn a_failure_on_the_way_comes_with_its_shortest_play() {
    let project = Project::with(
        "  Scenario: Walks\n    Given a card\n    Then 40 random walks of 30 moves are taken\n",
    );
    let text = run(&project, "panics", "build", 1);
    let play: Vec<&str> = text
        .lines()
        .skip_while(|line| !line.contains("The shortest play"))
        .skip(1)
        .take(5)
        .collect();
    let expected = [
        "Given a card",
        "And it starts with 5 stamps",
        "When a reward is claimed",
        "And a drink is bought",
        "And a drink is bought",
    ];
    assert!(text.contains("the stamp is jammed"), "{text}");
    assert_eq!(
        play.iter().map(|line| line.trim()).collect::<Vec<_>>(),
        expected,
        "{text}"
    );
}

pub fn an_exploration_that_proves_nothing_fails() {
    let project = Project::with(SPECS);
    assert_eq!(
        run(&project, "no moves", "build", 1)
            .matches("finds nothing to try")
            .count(),
        2
    );
    assert!(run(&project, "shared state", "build --jobs 1", 1).contains("is not repeatable"));
    project.specify(&SPECS.replace("| stamps |", "| stmps |"));
    assert!(
        run(&project, "", "build", 1)
            .contains("never offers a fact about \"stmps\" here. It offers: rewards, stamps.")
    );
}

pub fn a_limit_is_stated_on_the_page() {
    let project = Project::with(
        "  Scenario: Cases\n    Given a card\n    Then every case is tried, 1 move deep:\n      | facts | stamps |\n",
    );
    run(&project, "endless", "build", 0);
    assert!(
        project
            .page()
            .contains("It reached its limit of 5000 situations"),
        "{}",
        project.page()
    );
}

pub fn explore_drafts_what_no_scenario_shows() {
    let project = Project::with(SPECS);
    let text = run(&project, "", "explore", 0);
    assert!(text.contains("rewards: 1 rewards were given"), "{text}");
    run(&project, "", RUN_DRAFTS, 0);
    let written = drafts(&project)
        .into_iter()
        .map(|draft| draft[draft.find("  Scenario").unwrap()..].to_owned());
    project.specify(&format!("{SPECS}\n{}", written.collect::<String>()));
    assert!(
        run(&project, "", "explore", 0).contains("A written scenario shows every kind of outcome")
    );
}

pub fn an_exploration_starts_after_the_steps_that_follow_an_earlier_one() {
    const WALKS: &str = "Then 5 random walks of 8 moves are taken";
    let last_walks = |steps: &str| {
        let project = Project::with(&format!("Scenario: S\nGiven a card\n{steps}\n{WALKS}\n"));
        run(&project, "", "build", 0);
        project
            .page()
            .rsplit_once("moves are taken")
            .unwrap()
            .1
            .to_owned()
    };
    let after_a_drink = last_walks("When a drink is bought");
    assert_eq!(
        last_walks(&format!("{WALKS}\nWhen a drink is bought")),
        after_a_drink
    );
    assert_ne!(last_walks(WALKS), after_a_drink);
}

pub fn a_draft_under_a_tagged_feature_reaches_the_hooks() {
    let project = Project::with("");
    let feature = format!("@cafe @loyalty\nFeature: F\n@explore\nRule: R\n{SPECS}");
    fs::write(project.0.path().join("features/a.feature"), feature).unwrap();
    run(&project, "", "approve", 0);
    let text = run(&project, "fourth", "check", 1);
    assert_eq!(drafts(&project).len(), 1, "{text}");
}
