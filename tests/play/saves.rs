use crate::{Folder, PLANET_TURN, assert_has};

/// Written by the first release, and never to be changed. Its date is far ahead, so that it does not expire.
pub const VERSION_1: &str = include_str!("../fixtures/saves/version-1.json");
const SAVED: &str = "2999-01-01T12:00:00Z";

#[test]
fn a_save_of_version_1_opens_as_it_stood() {
    let folder = Folder::new();
    folder.write("saves/slot-2.json", VERSION_1);
    let screen = folder.play("planet", "S\n2\nI\nR\n");
    for part in [
        "Turn 35: Team Elm is on Start with 1250 points",
        "All of Oceans: Kelp Forest ▲▲, Coral Reef",
        "Team Ash  200     Wildlife: Otter River, Rainforest",
        "Team Oak  0       out of the game",
        "Ben of Team Elm rolls 5 and 3",
    ] {
        assert_has(&screen, part);
    }
    assert_eq!(folder.read("saves/slot-2.json"), VERSION_1);
}

#[test]
fn a_resumed_game_goes_on_as_the_unbroken_one_does() {
    let folder = Folder::new();
    let (first, rest) = (PLANET_TURN.repeat(9), PLANET_TURN.repeat(30));
    let unbroken = folder.play(
        "planet --seed 3",
        format!("N\n2\nAnn\nBen\n{first}S\n1\nY\n?\n{rest}"),
    );
    let resumed = folder.play("planet --seed 99", format!("S\n1\n?\n{rest}"));
    let after_help = |screen: &str| screen.split_once("this list").unwrap().1.to_owned();
    assert_has(&after_help(&resumed), " draws ");
    assert_eq!(after_help(&resumed), after_help(&unbroken));
}

#[test]
fn only_our_own_saves_expire() {
    let folder = Folder::new();
    let old = VERSION_1.replace(SAVED, "2001-01-01T12:00:00Z");
    let kept = [
        (
            "saves/slot-2.json",
            old.replace("\"version\": 1", "\"version\": 2"),
        ),
        (
            "saves/slot-3.json",
            old.replace("rulebook-planet-save", "another-game"),
        ),
        ("saves/backup.json", old.clone()),
    ];
    folder.write("saves/slot-1.json", &old);
    kept.iter()
        .for_each(|(file, text)| folder.write(file, text));
    assert_has(
        &folder.play("planet", "S\nD\n2\nY\n3\nY\n"),
        "Slot 1: empty (its save expired on",
    );
    assert!(!folder.path("saves/slot-1.json").exists());
    kept.iter()
        .for_each(|(file, text)| assert_eq!(folder.read(file), *text));
}

#[test]
fn a_damaged_save_is_named_and_left_alone() {
    for damaged in [
        String::new(),
        VERSION_1[..300].into(),
        VERSION_1.replacen("\"current\": ", "\"current\": 9", 1),
        VERSION_1.replacen("\"developments\": ", "\"developments\": 1", 1),
        VERSION_1.replacen("\"points\": ", "\"points\": -1", 1),
        VERSION_1.replace("Oil Spill", "Heatwave"),
        VERSION_1.replace("Wind Farm", "Solar Park"),
        VERSION_1.replace("Wind Farm", "Start"),
        VERSION_1.replace("\"Ann\"", "\"A\\u001b[2J\""),
    ] {
        let folder = Folder::new();
        folder.write("saves/slot-1.json", &damaged);
        let screen = folder.play("planet", "S\n1\nX\nN\n2\nAnn\nBen\nS\n1\n2\n");
        assert_has(&screen, "slot-1.json is damaged");
        assert_has(&screen, "Saved in slot 2");
        assert_eq!(folder.read("saves/slot-1.json"), damaged);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn saves_go_to_the_data_folder_unless_told_otherwise() {
    let folder = Folder::new();
    let mut command = assert_cmd::Command::from_std(folder.command("play planet"));
    command
        .env("XDG_DATA_HOME", folder.path("data"))
        .write_stdin("N\n2\nAnn\nBen\nS\n3\n")
        .assert()
        .success();
    assert_has(&folder.read("data/rulebook/saves/slot-3.json"), "\"Ben\"");
}

/// A file size limit of 0 fails the write as a full disk does, or kills the game in it if the signal is not ignored.
#[test]
#[cfg(unix)]
fn a_full_disk_or_a_crash_while_saving_leaves_the_old_save_whole() {
    let folder = Folder::new();
    folder.write("saves/slot-1.json", VERSION_1);
    let overwrite = |prelude: &str| {
        let script =
            format!("{prelude} ulimit -c 0; ulimit -f 0; exec \"$0\" play planet --saves saves");
        let mut shell = assert_cmd::Command::new("sh");
        shell
            .current_dir(folder.path(""))
            .args(["-c", &script, crate::BINARY]);
        shell
            .write_stdin("N\n2\nAl\nBo\nS\n1\nY\nX\nR\n")
            .timeout(std::time::Duration::from_secs(180))
            .output()
            .unwrap()
    };

    let screen = String::from_utf8(overwrite("trap '' XFSZ;").stdout).unwrap();
    assert_has(&screen, "The game was not saved");
    assert_has(&screen, "Al rolls");
    assert_eq!(std::fs::read_dir(folder.path("saves")).unwrap().count(), 1);
    assert_eq!(folder.read("saves/slot-1.json"), VERSION_1);

    assert!(
        !String::from_utf8(overwrite("").stdout)
            .unwrap()
            .contains("Saved in slot")
    );
    assert_eq!(folder.read("saves/slot-1.json"), VERSION_1);
}
