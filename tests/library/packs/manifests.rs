use brevet::{Error, Pack};

use super::{manifest, refused};

fn read(manifest: &str) -> Result<Pack, Error> {
    Pack::from_files([("mod.toml", manifest)])
}

fn with_setting(keys: &str) -> Result<Pack, Error> {
    read(&manifest("a", "1.0.0", &format!("[settings.x]\n{keys}")))
}

#[test]
fn every_fault_in_a_manifest_is_reported_at_its_line() {
    let text = "name = 'a'\nversion = '1.0'\napi = 1\ndescripton = ''\n[dependencies]\n\
                b = 'newest'\nc = { verison = '1' }\nd = 1\n'e.f' = '1'";
    refused(
        read(text),
        &[
            "a/mod.toml:2: `1.0` is not a version",
            "a/mod.toml:4: unknown key `descripton` (did you mean `description`?)",
            "a/mod.toml:6: `newest` is not a range",
            "a/mod.toml:7: unknown key `verison`",
            "a/mod.toml:8: `d` must be text in quotes, not 1",
            "a/mod.toml:9: `e.f` cannot be a pack's name",
        ],
    );
    refused(
        read("name = 'a'\nversion = '1.0.0'"),
        &["missing the key `api`"],
    );
}

#[test]
fn a_newer_api_is_the_only_news() {
    let error = read("name = 'a'\nversion = '1.0.0'\napi = 2\nfuture = true")
        .unwrap_err()
        .to_string();
    assert!(
        error.starts_with("a/mod.toml:3: this pack needs api 2"),
        "{error}"
    );
    assert!(!error.contains("future"));
}

#[test]
fn a_name_must_suit_scripts_and_file_systems() {
    for name in [
        "",
        "a.b",
        "../a",
        "a b",
        "-a",
        "lib",
        "NUL",
        &"a".repeat(65),
    ] {
        refused(
            read(&manifest(name, "1.0.0", "")),
            &["cannot be a pack's name"],
        );
    }
    for name in ["my-pack_2", "Élite", &"a".repeat(64)] {
        assert_eq!(read(&manifest(name, "1.0.0", "")).unwrap().name(), name);
    }
}

#[test]
fn a_settings_default_must_keep_its_own_rules() {
    with_setting("default = 5\ntype = 'whole'\nmin = 5\nmax = 5").unwrap();
    with_setting("default = 'easy'\nchoices = ['easy', 'hard']").unwrap();
    for (keys, message) in [
        (
            "default = 6\nmin = 1\nmax = 5",
            "must be a number from 1 to 5, not 6",
        ),
        (
            "default = 1.5\ntype = 'whole'",
            "must be a whole number, not 1.5",
        ),
        (
            "default = 'a'\nchoices = ['b']",
            "must be one of \"b\", not \"a\"",
        ),
        (
            "default = 1\nchoices = [1, 'two']",
            "must be a number, not \"two\"",
        ),
        ("default = true\nmax = 1", "has no `max`"),
        ("default = 1\nmin = 2\nmax = 0", "above its `max`"),
        ("default = [1]", "a boolean, a number or a string"),
        ("default = 1\ntype = 'numbr'", "did you mean `number`?"),
        ("min = 1", "missing the key `default`"),
    ] {
        refused(with_setting(keys), &["a/mod.toml:", message]);
    }
}
