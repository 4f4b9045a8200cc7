//! A host may have set any C locale. This is a program of its own, since that is the whole process's.
#![allow(unsafe_code)]

use brevet::{
    Catalogue, Options, Pack, Packs, Program, QueryId, Runtime, Value, View, Vocabulary, World,
};

struct Empty;

impl World for Empty {
    fn answer(&self, _: &View, _: QueryId, _: &[Value]) -> Value {
        Value::Nil
    }
}

/// What the host's own C code makes of one and a half.
fn read_by_c() -> f64 {
    // SAFETY: it is a C string, and the end is not asked for.
    unsafe { libc::strtod(c"1,5".as_ptr(), std::ptr::null_mut()) }
}

#[test]
#[cfg_attr(not(windows), ignore = "needs the locale de_DE.ISO-8859-1")]
fn scripts_ignore_a_decimal_comma_and_the_host_keeps_it() {
    let german = if cfg!(windows) {
        c"German_Germany.1252"
    } else {
        c"de_DE.ISO-8859-1"
    };
    // SAFETY: it is a C string, and this program has no other test.
    unsafe { libc::setlocale(libc::LC_ALL, german.as_ptr()) };
    assert_eq!(read_by_c(), 1.5, "the locale is not installed");
    let manifest = ("mod.toml", "name = 'p'\nversion = '1.0.0'\napi = 1");
    let packs = Packs::resolve([Pack::from_files([manifest]).unwrap()]).unwrap();
    let program = Program::compile(
        &packs,
        &Vocabulary::new(15),
        Catalogue::default(),
        &Options::default(),
    );
    let mut runtime = Runtime::new(program.unwrap(), 1);
    let line = r"`{0.25 + '0.5'} {tonumber('1,5')} {('%.1f'):format(2.5)} {('\228'):upper():byte()} {('\228'):match('%a') == nil}`";
    assert_eq!(
        runtime.eval(&Empty, line, None).unwrap(),
        "0.75 nil 2.5 228 true".into()
    );
    assert_eq!(read_by_c(), 1.5);
}
