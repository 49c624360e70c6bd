use super::*;

fn of_program(keys: &str, kind: &str, name: &str) -> Result<Settings> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("Cargo.toml"), format!("\u{feff}[package.metadata.cfkit] \r\n{keys}")).unwrap();
    Settings::read(&Manifest::read(folder.path())?, &[&PACKAGE_KEYS[..], &[kind, name]].concat())
}

fn load(keys: &str) -> Result<Settings> {
    of_program(keys, "bin", "p")
}

#[test]
fn every_key_is_optional() {
    let Settings { rules, interactive: false, run_twice: false, default_features: true } = load("").unwrap() else {
        panic!("a switch is on")
    };
    assert_eq!((rules.time_limit.as_secs(), rules.memory_limit_mb, rules.checker), (2, 256, Checker::Tokens));
}

#[test]
fn stray_spaces_change_nothing() {
    let rules = load("time-limit-ms = +5_00  \r\nchecker = \"float: 1e-4 \"").unwrap().rules;
    assert_eq!((rules.time_limit.as_millis(), rules.checker), (500, Checker::Float(1e-4)));
}

#[test]
fn a_helper_implies_its_kind_of_problem() {
    assert!(load("interactor = 'interact.rs'").unwrap().interactive);
    assert!(load("relay = 'relay.rs'").unwrap().run_twice);
}

#[test]
fn a_program_has_the_settings_of_its_package_and_its_own_over_them() {
    let keys = "memory-limit-mb = 64\ninteractor = 'talk.rs'\nbin.b = { time-limit-ms = 500, interactive = false }\n\
                bin.c.time = 1\nexample.b.memory-limit-mb = 8";
    let facts = |kind, name| {
        let rules = of_program(keys, kind, name).unwrap().rules;
        (rules.time_limit.as_millis(), rules.memory_limit_mb, rules.interactor.is_some())
    };
    assert_eq!(facts("bin", "a"), (2000, 64, true));
    assert_eq!(facts("bin", "b"), (500, 64, false));
    assert_eq!(facts("example", "b"), (2000, 8, true));
    assert!(of_program(keys, "bin", "c").unwrap_err().message.contains("`time`"));
}

#[test]
fn a_bad_setting_is_named_with_its_file() {
    for line in [
        "time-limit = 2",
        "time-limit-ms = 0",
        "time-limit-ms = -5",
        "time-limit-ms = 1.5",
        "time-limit-ms = '2000'",
        "memory-limit-mb = 9223372036854775807",
        "checker = ''",
        "checker = 'float:'",
        "checker = 'float:nan'",
        "checker = 'float:inf'",
        "checker = 'float:-1'",
        "checker = 'float:1e6'",
        "bin = 'a'",
        "samples = 1",
        "run-twice = 'yes'",
        "input-file = '../input.txt'",
        "output-file = 'C:out'",
        "output-file = 'out'\ninteractive = true",
    ] {
        let message = load(line).unwrap_err().message;
        assert!(message.contains("Cargo.toml") && message.contains(line.split(' ').next().unwrap()), "{message}");
    }
}
