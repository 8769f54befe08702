//! Damages real results and pages at random. Whatever comes of that, nothing may panic, and no change may go untold.
//!
//! The rounds are seeded. `RULEBOOK_FUZZ_ROUNDS` asks for more, and `RULEBOOK_FUZZ_SAMPLES` names a folder of further samples.

use std::{
    env, fs,
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::Arc,
};

use serde_json::{Value, json};

use super::{
    Config, Driver, Flags, Purpose, Settings,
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

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = xxhash_rust::xxh3::xxh3_64(&self.0.to_le_bytes());
        self.0 as usize % limit.max(1)
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}

/// Gives each sample with this extension, damaged, to `check`. An input that fails is kept, and named.
fn fuzz(extension: &str, damage: fn(&str, &mut Dice) -> String, check: impl Fn(&str, &str)) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = [root.join("tests/fixtures"), root.join("docs/rules")]
        .into_iter()
        .chain(env::var_os("RULEBOOK_FUZZ_SAMPLES").map(Into::into));
    let files = folders
        .flat_map(|folder| walkdir::WalkDir::new(folder).sort_by_file_name())
        .flatten();
    let texts = files
        .filter(|file| file.path().extension().is_some_and(|it| it == extension))
        .map(|file| fs::read(file.path()).unwrap());
    let samples: Vec<String> = texts
        .filter(|bytes| bytes.len() < 40_000)
        .map(|bytes| decode::utf8(&bytes).text.into())
        .collect();
    let rounds = env::var("RULEBOOK_FUZZ_ROUNDS").map_or(150, |rounds| rounds.parse().unwrap());
    let mut failures = Vec::new();
    for round in 0..rounds {
        let dice = &mut Dice(round);
        let sample = dice.pick(&samples);
        let damaged = (0..=dice.below(3)).fold(sample.clone(), |text, _| damage(&text, dice));
        if panic::catch_unwind(AssertUnwindSafe(|| check(sample, &damaged))).is_err()
            && failures.len() < 20
        {
            let path = env::temp_dir().join(format!("rulebook-fuzz-{round}.{extension}"));
            fs::write(&path, damaged).unwrap();
            failures.push(path);
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

const ODD_TEXTS: [&str; 16] = [
    "",
    " ",
    "\n",
    "\n\n## ",
    "|",
    "\\",
    "`",
    "```",
    "<!--",
    "é\u{301}",
    "\u{2028}",
    "**",
    "../",
    "<br>",
    "- ",
    "99999999999",
];

/// Cuts, repeats or inserts a few characters or lines.
fn damage_text(text: &str, dice: &mut Dice) -> String {
    let mut pieces: Vec<&str> = if dice.below(2) == 0 {
        text.split_inclusive('\n').collect()
    } else {
        text.split("").collect()
    };
    let [place, other] = [(); 2].map(|()| dice.below(pieces.len()));
    let stretch =
        |start: usize, dice: &mut Dice| start..pieces.len().min(start + 1 + dice.below(4));
    let (cut, copy) = (stretch(place, dice), pieces[stretch(other, dice)].to_vec());
    match dice.below(4) {
        0 => _ = pieces.drain(cut),
        1 => _ = pieces.splice(cut, copy),
        2 => _ = pieces.splice(place..place, copy),
        _ => pieces.insert(place, *dice.pick(&ODD_TEXTS)),
    }
    pieces.concat()
}

/// Mostly keeps the text JSON, so that the damage gets past the parser.
fn damage_json(text: &str, dice: &mut Dice) -> String {
    let values: Result<Vec<Value>, _> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .collect();
    let Some(values) = values.ok().filter(|_| dice.below(10) > 0) else {
        return damage_text(text, dice);
    };
    let mut all = Value::from(values);
    let other = somewhere_in(&mut all, dice).clone();
    let odd = [
        json!(null),
        json!(0),
        json!(-1),
        json!(u64::MAX),
        json!(1e300),
        json!([]),
        json!({}),
        json!(true),
        other.clone(),
    ];
    match somewhere_in(&mut all, dice) {
        Value::Array(items) if !items.is_empty() => {
            let (item, place) = (
                items.remove(dice.below(items.len())),
                dice.below(items.len() + 1),
            );
            items.splice(place..place, vec![item; dice.below(3)]);
        }
        Value::Object(fields) if !fields.is_empty() => {
            let key = fields
                .keys()
                .nth(dice.below(fields.len()))
                .cloned()
                .unwrap_or_default();
            fields.remove(&key);
        }
        Value::String(text) if dice.below(2) == 0 => *text = damage_text(text, dice),
        Value::String(text) => {
            *text = other
                .as_str()
                .unwrap_or(*dice.pick(&["failed", "skipped", "FAILED", "background"]))
                .into()
        }
        value => *value = dice.pick(&odd).clone(),
    }
    all.as_array()
        .into_iter()
        .flatten()
        .map(|value| format!("{value}\n"))
        .collect()
}

fn somewhere_in<'v>(value: &'v mut Value, dice: &mut Dice) -> &'v mut Value {
    let count = value
        .as_array()
        .map(Vec::len)
        .or(value.as_object().map(|fields| fields.len()))
        .unwrap_or(0);
    if count == 0 || dice.below(8) == 0 {
        return value;
    }
    let inner = match value {
        Value::Array(items) => items.get_mut(dice.below(count)),
        other => other
            .as_object_mut()
            .and_then(|fields| fields.values_mut().nth(dice.below(count))),
    };
    somewhere_in(inner.unwrap(), dice)
}

/// The results are refused, or else every page that they give can be read back.
fn import(_: &str, results: &str) {
    let folder = tempfile::tempdir().unwrap();
    let settings = folder.path().join("rulebook.toml");
    fs::write(&settings, "results = [\"run\"]")
        .and_then(|()| fs::write(folder.path().join("run"), results))
        .unwrap();
    let flags = Flags {
        config_file: Some(settings),
        ..Flags::default()
    };
    let config = &Config::resolve(flags, Settings::default()).unwrap();
    let world = &world::starter(Hooks::<Counter>::default());
    let (embedded, cancel) = (&Vec::new(), Cancel::default());
    let driver = Driver {
        world,
        embedded,
        config,
        on_event: &|_| {},
        on_failure: None,
        cancel,
        explored: None,
        history: None,
    };
    let Ok(run) = driver.run(&Arc::new(Output::in_memory()), Purpose::Build) else {
        return;
    };
    run.write_junit(&[]).unwrap();
    for feature in &run.suite.features {
        let page = String::from_utf8(
            run.out
                .read(&format!("{MARKDOWN}/{}", feature.markdown_page()))
                .unwrap(),
        )
        .unwrap();
        assert_eq!(
            Page::parse(&page).ok().map(|page| page.scenarios().count()),
            Some(feature.scenarios.len()),
            "{page}"
        );
    }
}

#[test]
fn damaged_messages() {
    fuzz("ndjson", damage_json, import);
}

#[test]
fn damaged_cucumber_json() {
    fuzz("json", damage_json, import);
}

#[test]
fn damaged_pages() {
    fuzz("md", damage_text, |sound, damaged| {
        let page = if sound.contains("rulebook index") {
            "README.md"
        } else {
            "a.md"
        };
        let texts = OldAndNew {
            old: damaged,
            new: sound,
        }
        .map(|text| Some(text.into()));
        let changes = Comparison::between([(page.into(), texts)].into()).changes;
        let images = Images::new(&|_| Vec::new(), Tolerance::default());
        let review = Sides {
            approved: Path::new("nowhere"),
            other: Other::Past,
        }
        .review(&changes, None, &images);
        assert_eq!(review.groups.is_empty(), changes.is_empty());
        let summary = Summary {
            headline: "",
            notes: &[],
            failures: &[],
            review: Some(&review),
        };
        assert!(
            !summary.markdown().is_empty()
                && !html::review::page(&summary, &images).contains("<script")
        );
    });
}
