//! Scrubbing hides what is volatile, and nothing beside it.

use proptest::{prelude::*, sample::select, strategy::ValueTree, test_runner::TestRunner};

use super::{id, run};
use crate::{
    foreign::{Case, passed},
    project::{Project, holds},
};

const EVERY_KIND: &str = "[scrub]
kinds = ['uuid', 'timestamp', 'written-time', 'epoch', 'jwt', 'hex', 'port']
patterns = ['ORD-\\d+']
json = ['$..id', '$..took']
unnumbered = ['took']";

fn showing(text: &str) -> Case {
    passed("A").attaching("text/plain", text)
}

fn given(step: &str, text: &str) -> Case {
    Case {
        step: step.into(),
        ..showing(text)
    }
}

/// Runs each case as a feature of its own.
fn run_each(
    project: &Project,
    command: &str,
    settings: &str,
    cases: &[Case],
) -> crate::project::Ran {
    let names: Vec<String> = (0..cases.len()).map(|index| format!("f{index}")).collect();
    let mut files = Vec::new();
    for (name, case) in names.iter().zip(cases) {
        files.push((name.as_str(), std::slice::from_ref(case)));
    }
    let settings = format!("results = ['run.ndjson']\n{settings}");
    project.has_run(&files).write("rulebook.toml", settings);
    project.run(command)
}

/// Asserts that each case's page shows this one line of text.
#[track_caller]
fn assert_scrubbed(settings: &str, expectations: Vec<(Case, &str)>) {
    let (cases, lines): (Vec<Case>, Vec<&str>) = expectations.into_iter().unzip();
    let project = Project::with(&[]);
    run_each(&project, "build", settings, &cases).exits(0);
    for (index, line) in lines.iter().enumerate() {
        let page = project.read(&format!("target/rulebook/markdown/f{index}.md"));
        holds(&page, &format!("text\n  {line}\n"));
    }
}

#[track_caller]
fn assert_texts_scrubbed(settings: &str, texts: &[(&str, &str)]) {
    let expectations = texts.iter().map(|(text, line)| (showing(text), *line));
    assert_scrubbed(settings, expectations.collect());
}

#[track_caller]
fn assert_texts_kept(settings: &str, texts: &[&str]) {
    let expectations = texts.iter().map(|text| (showing(text), *text));
    assert_scrubbed(settings, expectations.collect());
}

#[test]
fn a_timestamp_takes_a_real_zone_and_no_amount() {
    assert_texts_scrubbed(
        "[scrub]\nkinds = ['timestamp']",
        &[
            ("2027-05-04 11:02:03 -0500 rent", "‹timestamp 1› rent"),
            ("2027-05-04 11:02:03 +05:45", "‹timestamp 1›"),
            ("2027-05-04 11:02:03 +1000 INFO", "‹timestamp 1› INFO"),
            ("2027-05-04T11:02-08:00", "‹timestamp 1›"),
            ("2027-05-04 11:02:03+10,250", "‹timestamp 1›,250"),
            (
                "q=a%202027-05-04T11%3A02%3A03%2B02%3A00",
                "q=a%20‹timestamp 1›",
            ),
            ("2027-05-04 11:02:03,117 INFO", "‹timestamp 1› INFO"),
            ("Tue May 04 2027 11:02:03 GMT+0200", "‹timestamp 1›"),
            ("2027-05-04 11:02:03 -0475 fee", "‹timestamp 1› -0475 fee"),
            ("2027-05-04 11:02:03 +2000", "‹timestamp 1› +2000"),
            ("2027-05-04 11:02:03 -11000", "‹timestamp 1› -11000"),
            ("2027-05-04 11:02:03 -1100.00", "‹timestamp 1› -1100.00"),
            ("2027-05-04 11:02:03 -1100,50", "‹timestamp 1› -1100,50"),
            ("2027-05-04 11:02:03 +1200 USD", "‹timestamp 1› +1200 USD"),
            ("2027-05-04 11:02:03-45 points", "‹timestamp 1›-45 points"),
            ("7,2027-05-04 11:02:03,117 pens", "7,‹timestamp 1›,117 pens"),
            ("2027-05-04 08:00-10:00", "‹timestamp 1›-10:00"),
            ("2027-05-04 08:00:00-10:00:00", "‹timestamp 1›-10:00:00"),
            ("Tue, 04 May 2027 11:02:03 -4200", "‹timestamp 1› -4200"),
            ("2027-05-04 45:30", "2027-05-04 45:30"),
            ("May 4, 2027 11:02 AM", "May 4, 2027 11:02 AM"),
        ],
    );
}

#[test]
fn times_as_people_write_them_are_a_kind() {
    let times = [
        "May 4, 2027 9:05 PM",
        "Tuesday, May 4th, 2027 at 9:05:07\u{202f}PM EDT",
        "4 May 2027, 21:05",
        "4th of May 2027 at 9 p.m.",
        "5/4/27, 9:05 PM",
        "24/05/2027 21:05:07",
        "04.05.2027 um 21:05",
        "2027/05/04 21:05:07.123 +0900",
        "2027-05-04 09:05 PM",
        "2027年5月4日 21:05",
        "04-MAY-2027 21:05",
        "04/May/2027:21:05:07 -0700",
        "Tue May  4 21:05:07 UTC 2027",
        "May  4 21:05:07",
        "9:05 pm on Tuesday, 4 May 2027",
    ];
    let line = "Paid 12 [‹written-time 1›] -1250";
    let cases = times.map(|time| (showing(&format!("Paid 12 [{time}] -1250")), line));
    assert_scrubbed(EVERY_KIND, cases.into());
    assert_texts_kept(
        EVERY_KIND,
        &[
            "Due May 7, 2027, or 05/09/2027",
            "Open 9:00 AM to 5:00 PM",
            "John 3:16, and a score of 14/15/2027 10:15",
        ],
    );
}

#[test]
fn what_means_never_set_is_kept() {
    assert_texts_kept(
        EVERY_KIND,
        &[
            "00000000-0000-0000-0000-000000000000 FFFFFFFF-FFFF-FFFF-FFFF-FFFFFFFFFFFF",
            "000000000000000000000000 d41d8cd98f00b204e9800998ecf8427e",
            "1970-01-01T00:00:00.000Z, 1969-12-31 19:00:00 -0500, 1970-01-21T19:29:48Z",
            "0001-01-01T00:00:00Z, 0000-00-00 00:00:00, 1753-01-01 00:00, 9999-12-31 23:59:59",
            "Thu, 01 Jan 1970 00:00:00 GMT",
            "1/1/0001 12:00:00 AM; January 1, 1970 1:00 AM; 12/30/1899 00:00",
            "expires 2147483647",
            "account 123456789012345678901234567",
            r#"[{"id":0},{"id":-1},{"id":[]},{"id":{}},{"id":"undefined"}]"#,
            r#"[{"id":"00000000-0000-0000-0000-000000000000"},{"id":"0001-01-01"}]"#,
        ],
    );
    assert_texts_scrubbed(
        EVERY_KIND,
        &[
            (r#"{"took":0}"#, r#"{"took":"‹took›"}"#),
            ("eyJhb.eyJz. unsigned", "‹jwt 1›. unsigned"),
        ],
    );
}

#[test]
fn what_a_step_gives_is_kept_in_any_spelling() {
    let nine_utc = "a call at 2027-05-04T09:00:00Z";
    let kept = [
        (
            "key 0A1B2C3D-1FF3-4F55-8D0F-FF8D2FC70E25",
            "0a1b2c3d-1ff3-4f55-8d0f-ff8d2fc70e25",
        ),
        (
            "key 0a1b2c3d1ff34f558d0fff8d2fc70e25",
            "0a1b2c3d-1ff3-4f55-8d0f-ff8d2fc70e25",
        ),
        (
            "key 0a1b2c3d-1ff3-4f55-8d0f-ff8d2fc70e25",
            "0A1B2C3D1FF34F558D0FFF8D2FC70E25",
        ),
        (nine_utc, "2027-05-04 09:00:00.000000+00"),
        (nine_utc, "2027-05-03T23:00:00-10:00"),
        (nine_utc, "Tue, 04 May 2027 09:00:00 GMT"),
        (nine_utc, "May 4, 2027 5:00 AM EDT"),
        (nine_utc, "1809421200000"),
        ("a call on 4 May 2027 at 9 am", "2027-05-04T09:00:00+02:00"),
        ("a call on 2027-05-04", "2027-05-04T00:00:00Z"),
        ("order ORD-4411", "ORD-4411"),
        ("customer c-4411", r#"{"id":"c-4411"}"#),
    ];
    let mut cases = Vec::from(kept.map(|(step, text)| (given(step, text), text)));
    cases.extend([
        (given(nine_utc, "2027-05-04T09:00:01Z"), "‹timestamp 1›"),
        (given("order ORD-44110", "ORD-4411"), "‹value 1›"),
        (given("7 pens", r#"{"id":7}"#), r#"{"id":"‹id 1›"}"#),
    ]);
    assert_scrubbed(EVERY_KIND, cases);
}

#[test]
fn the_order_of_keys_is_not_gated() {
    let settings = "[scrub]\nkinds = ['uuid']\njson = ['$..token', '$..key']";
    let reply = |members: &[&str], seed: u32| {
        let json = format!("{{{}}}", members.join(","))
            .replace("ONE", &id(seed))
            .replace("TWO", &id(100 - seed))
            .replace("SECRET", &format!("secret{seed}"));
        let long_json = format!(r#"[{json},"{}"]"#, "x".repeat(70_000));
        passed("A")
            .attaching("application/json", &json)
            .attaching("text/plain", &json)
            .attaching("application/json", long_json)
    };
    let members = [
        r#""owner":"ONE""#,
        r#""stock":{"ONE":[1,2],"TWO":[3.50]}"#,
        r#""token":"SECRET""#,
        r#""key":"SECRET""#,
        r#""buyer":"TWO""#,
    ];
    let project = Project::with(&[]);
    run(&project, "approve", settings, reply(&members, 1)).exits(0);

    let mut reordered = members;
    reordered[1] = r#""stock":{"TWO":[3.50],"ONE":[1,2]}"#;
    reordered.reverse();
    run(&project, "check", settings, reply(&reordered, 2)).exits(0);

    for (index, changed) in [
        (0, r#""owner":"TWO""#),
        (1, r#""stock":{"ONE":[2,1],"TWO":[3.50]}"#),
        (1, r#""stock":{"ONE":[3.50],"TWO":[1,2]}"#),
    ] {
        let mut members = members;
        members[index] = changed;
        run(&project, "check", settings, reply(&members, 1)).exits(1);
    }
}

#[test]
fn sorting_keys_changes_nothing_else() {
    assert_texts_scrubbed(
        "",
        &[
            (
                r#"{ "b" : 1.0, "a":[{"d":1e3,"c":"}\""}] }"#,
                r#"{ "a":[{"c":"}\"","d":1e3}], "b" : 1.0 }"#,
            ),
            (r#"{"b":2,"a":0,"b":1}"#, r#"{"a":0,"b":2,"b":1}"#),
            (r#"{"b":1,"a":2} and more"#, r#"{"b":1,"a":2} and more"#),
            ("{b: 1, a: 2}", "{b: 1, a: 2}"),
        ],
    );
}

/// Volatile values of every kind. A run puts a digit of its own in the place of each `#`.
const VOLATILE: [&str; 13] = [
    "0a1b2c3#-1ff3-4f55-8d0f-ff8d2fc70e25",
    "2027-05-0#T11:02:03.456Z",
    "2027-05-04 11:02:0#",
    "2027-05-04 11:0#",
    "2027-05-04 11:02:0# +0200",
    "Tue, 04 May 2027 11:02:0#",
    "May #, 2027 11:02 AM",
    "05/04/2027 11:02:0#",
    "May  4 11:02:0#",
    "180942120#",
    "eyJhb.eyJz#.c2ln",
    "abcdef0123456789abcdef0#",
    "localhost:4915#",
];

/// What may stand beside a value, as it is approved and after a change.
fn neighbour() -> impl Strategy<Value = (String, String)> {
    let shapes = [
        "#",
        "-#",
        "+#",
        "-#.00",
        "+#,50 EUR",
        "# rent",
        "$#",
        "-#%",
        "(#)",
        "x#",
    ];
    // A whole number of hours up to 14, and the like, is a real zone.
    let amount = prop_oneof![15..100_u32, 1500..10_000_u32, 10_000..2_000_000_u32];
    let number = (select(shapes.to_vec()), amount).prop_map(|(shape, amount)| {
        let spelt = |amount: u32| shape.replace('#', &amount.to_string());
        (spelt(amount), spelt(amount + 1))
    });
    let word = select(vec![
        ("paid", "void"),
        ("Zoe", "Zed"),
        ("amber", "ample"),
        ("UTCX", "UTCY"),
        ("-17:00", "-18:30"),
        ("2027-06-01", "2027-06-02"),
    ]);
    let word = word.prop_map(|(old, new)| (old.to_owned(), new.to_owned()));
    prop_oneof![3 => number, 1 => word]
}

#[test]
fn a_change_beside_a_volatile_value_always_fails_the_gate() {
    const CASE_COUNT: usize = 300;
    let separators = vec![" ", "  ", "\t", ";", "|", ", ", " - ", "\n"];
    let strategy = (select(&VOLATILE[..]), select(separators), neighbour(), 0..4);

    let mut runner = TestRunner::deterministic();
    let mut approved = Vec::new();
    let mut repeated = Vec::new();
    let mut changed = Vec::new();
    for _ in 0..CASE_COUNT {
        let (value, separator, (old, new), side) =
            strategy.new_tree(&mut runner).unwrap().current();
        let case = |digit: &str, neighbour: &str| {
            let value = value.replace('#', digit);
            match side {
                0 => showing(&format!("{neighbour}{separator}{value}")),
                _ => showing(&format!("{value}{separator}{neighbour}")),
            }
        };
        approved.push(case("1", &old));
        repeated.push(case("2", &old));
        changed.push(case("3", &new));
    }

    let project = Project::with(&[]);
    run_each(&project, "approve", EVERY_KIND, &approved).exits(0);
    run_each(&project, "check", EVERY_KIND, &repeated).exits(0);
    run_each(&project, "check", EVERY_KIND, &changed)
        .exits(1)
        .says(&format!("{CASE_COUNT} pages differ"));
}
