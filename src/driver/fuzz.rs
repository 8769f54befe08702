//! Changes real results and pages at random. Damage may cause no panic, and no change of a page may go untold.
//! A harmless change to results must make no difference at all.
//!
//! The rounds are seeded. `RULEBOOK_FUZZ_ROUNDS` asks for more, and `RULEBOOK_FUZZ_SAMPLES` names a folder of further samples.

mod changes;

use std::{
    env, fs,
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::Arc,
};

use self::changes::{Dice, damage_json, damage_text, respell_json};

use super::{
    Config, Driver, Flags, Purpose, Settings, TeamWorkers,
    review::{Other, Sides},
    tests::Counter,
};
use crate::{
    approval::{Comparison, Images, Tolerance},
    decode,
    model::OldAndNew,
    page::Page,
    report::{html, summary::Summary},
    run::{
        Cancel,
        world::{self, Hooks},
    },
    store::{MARKDOWN, Output},
};

const MOST_SAMPLE_BYTES: usize = 40_000;
const MOST_FAILURES_KEPT: usize = 20;

/// Gives the text of each file with this extension in these folders of the repository.
fn samples(folders: &[&str], extension: &str) -> Vec<String> {
    let mut samples = Vec::new();
    for folder in folders {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
        for file in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let path = file.unwrap().into_path();
            if path.extension() != Some(extension.as_ref()) {
                continue;
            }
            let bytes = fs::read(path).unwrap();
            if bytes.len() < MOST_SAMPLE_BYTES {
                samples.push(decode::utf8(&bytes).text.into());
            }
        }
    }
    samples
}

/// Gives `check` a sample and a changed copy of it, round after round. A copy that fails is kept, and named.
fn fuzz(
    folders: &[&str],
    extension: &str,
    change: fn(&str, &mut Dice) -> String,
    check: impl Fn(&str, &str),
) {
    let mut all_samples = samples(folders, extension);
    if let Ok(folder) = env::var("RULEBOOK_FUZZ_SAMPLES") {
        all_samples.extend(samples(&[&folder], extension));
    }
    let rounds = match env::var("RULEBOOK_FUZZ_ROUNDS") {
        Ok(rounds) => rounds.parse().unwrap(),
        Err(_) => 150,
    };

    let mut failures = Vec::new();
    for round in 0..rounds {
        let dice = &mut Dice(round);
        let sample = dice.pick(&all_samples);
        let changed = change(sample, dice);
        let has_failed = panic::catch_unwind(AssertUnwindSafe(|| check(sample, &changed))).is_err();
        if has_failed && failures.len() < MOST_FAILURES_KEPT {
            let path = env::temp_dir().join(format!("rulebook-fuzz-{round}.{extension}"));
            fs::write(&path, changed).unwrap();
            failures.push(path);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

/// Damages a text in one to three places.
fn repeatedly(damage: fn(&str, &mut Dice) -> String, text: &str, dice: &mut Dice) -> String {
    let mut damaged = text.to_owned();
    for _ in 0..=dice.below(3) {
        damaged = damage(&damaged, dice);
    }
    damaged
}

/// Gives the pages of the results, each of which must read back, or `None` if the results are refused.
fn import(results: &str) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("rulebook.toml");
    fs::write(&settings, "results = ['run']").unwrap();
    fs::write(folder.path().join("run"), results).unwrap();
    let flags = Flags {
        config_file: Some(settings),
        ..Flags::default()
    };
    let config = &Config::resolve(flags, Settings::default()).unwrap();
    let world = &world::starter(Hooks::<Counter>::default());
    let embedded = &Vec::new();
    let cancel = Cancel::default();
    let driver = Driver {
        world,
        workers: &TeamWorkers::default(),
        embedded,
        config,
        on_event: &|_| {},
        on_failure: None,
        cancel,
        explored: None,
        kept: None,
        history: None,
    };
    let out = Arc::new(Output::in_memory());
    let run = driver.run(&out, Purpose::Build).ok()?;
    run.write_junit(&[]).unwrap();

    let mut pages = Vec::new();
    for feature in &run.suite.features {
        let path = format!("{MARKDOWN}/{}", feature.markdown_page());
        let text = String::from_utf8(out.read(&path).unwrap()).unwrap();
        let Ok(page) = Page::parse(&text) else {
            panic!("this page does not read back:\n{text}");
        };
        assert_eq!(page.scenarios().count(), feature.scenarios.len(), "{text}");
        pages.push(text);
    }
    Some(pages)
}

fn fuzz_importer(folder: &str, extension: &str) {
    let sound_samples = samples(&[folder], extension);
    assert!(!sound_samples.is_empty());
    for sample in sound_samples {
        let pages = import(&sample).expect("an undamaged sample is read");
        assert!(!pages.is_empty());
    }

    fuzz(&[folder], extension, respell_json, |sample, respelt| {
        assert_eq!(import(respelt), import(sample));
    });
    let damage = |text: &str, dice: &mut Dice| repeatedly(damage_json, text, dice);
    fuzz(&[folder], extension, damage, |_, damaged| {
        import(damaged);
    });
}

#[test]
fn changed_messages() {
    fuzz_importer("tests/fixtures", "ndjson");
}

#[test]
fn changed_cucumber_json() {
    fuzz_importer("tests/fixtures/cucumber-json", "json");
}

#[test]
fn damaged_pages() {
    let damage = |text: &str, dice: &mut Dice| repeatedly(damage_text, text, dice);
    fuzz(&["tests/fixtures", "docs/rules"], "md", damage, review_page);
}

/// Reviews the change from a damaged page to its sound copy.
fn review_page(sound: &str, damaged: &str) {
    let page = if sound.contains("rulebook index") {
        "README.md"
    } else {
        "a.md"
    };
    let texts = OldAndNew {
        old: Some(damaged.into()),
        new: Some(sound.into()),
    };
    let changes = Comparison::between([(page.into(), texts)].into(), &|_| Vec::new())
        .unwrap()
        .changes;
    let tolerance = Tolerance::default();
    let images = Images::new(&|_| Vec::new(), &tolerance);
    let sides = Sides {
        approved: Path::new("nowhere"),
        other: Other::Past,
    };
    let review = sides.review(&changes, None, &images);
    assert_eq!(review.groups.is_empty(), changes.is_empty());

    let summary = Summary {
        headline: "",
        notes: &[],
        failures: &[],
        review: Some(&review),
    };
    assert!(!summary.markdown().is_empty());
    assert!(!html::review::page(&summary, &images).contains("<script"));
}
