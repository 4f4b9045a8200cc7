//! `include/brevet.h` is what the sources say. `BREVET_PIN=1` writes it again.

use std::path::Path;

use cbindgen::{Builder, Config, DocumentationStyle, Language};

fn generated(package: &Path) -> String {
    let (opening, closing) = ("\n#ifndef BREVET_H\n#define BREVET_H", "\n#endif\n");
    let includes = ["stdbool.h", "stddef.h", "stdint.h", "string.h"];
    let mut config = Config {
        language: Language::C,
        documentation_style: DocumentationStyle::C99,
        cpp_compat: true,
        usize_is_size_t: true,
        no_includes: true,
        sys_includes: includes.map(String::from).into(),
        line_length: 120,
        header: Some([include_str!("../src/preface.h"), opening].concat()),
        trailer: Some([include_str!("../src/inline.h"), closing].concat()),
        ..Config::default()
    };
    config.export.exclude = vec!["brevet_catch".into()];
    let builder = Builder::new()
        .with_config(config)
        .with_src(package.join("src/lib.rs"));
    let mut header = Vec::new();
    builder.generate().unwrap().write(&mut header);
    String::from_utf8(header).unwrap()
}

#[test]
fn the_header_is_current() {
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (path, header) = (package.join("include/brevet.h"), generated(package));
    if std::env::var_os("BREVET_PIN").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    let kept = std::fs::read_to_string(path).unwrap();
    assert!(
        kept.lines().eq(header.lines()),
        "write it again: BREVET_PIN=1 cargo test -p brevet-c"
    );
}
