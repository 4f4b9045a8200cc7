//! All that decides how scripts behave: as one hash, and part by part.
//!
//! Both are made from [`Inputs`], so that nothing can count in one and be missed by the other.

use std::collections::BTreeMap;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::makeup::{Makeup, kind};
use super::{Compiled, Definition};
use crate::core::limits::Limits;
use crate::core::vocabulary::Entry;
use crate::packs::Packs;
use crate::packs::value::Value;

/// A longer string is given by its hash, to keep a makeup small.
const MOST_QUOTED: usize = 64;

struct Inputs<'a> {
    brevet: &'static str,
    luau: String,
    packs: &'a Packs,
    limits: &'a Limits,
    settings: &'a BTreeMap<String, Value>,
    /// Of which only `forced` and `left_out` count. The rest follows from the packs.
    definitions: &'a [Definition],
    ticks_per_second: u32,
    words: Vec<String>,
    types: Vec<[(&'static str, Value); 9]>,
    data: &'a Value,
}

impl<'a> Inputs<'a> {
    fn of(program: &'a Compiled) -> Self {
        let vocabulary = &program.words.vocabulary;
        let mut words = Vec::from_iter(vocabulary.entries().map(Entry::signature));
        words.sort();
        Self {
            brevet: env!("CARGO_PKG_VERSION"),
            luau: program.vm.luau_version(),
            packs: &program.packs,
            limits: &program.options.limits,
            settings: &program.settings,
            definitions: &program.definitions,
            ticks_per_second: vocabulary.ticks_per_second,
            words,
            types: program.types.all.iter().map(|it| it.fields(0)).collect(),
            data: &program.data,
        }
    }
}

pub(super) fn take(program: &Compiled) -> u64 {
    let it = Inputs::of(program);
    let set = Vec::from_iter(it.definitions.iter().map(|it| &it.forced));
    let left_out = Vec::from_iter(it.definitions.iter().map(|it| it.left_out));
    hash(&(
        (it.brevet, it.luau, it.packs.fingerprint()),
        (format!("{:?}", it.limits), it.settings, set, left_out),
        (it.ticks_per_second, it.words, it.types, it.data),
    ))
}

pub(super) fn makeup(program: &Compiled) -> Makeup {
    // With no `..`, so that a new input does not compile until it is listed.
    let Inputs {
        brevet,
        luau,
        packs,
        limits,
        settings,
        definitions,
        ticks_per_second,
        words,
        types,
        data,
    } = Inputs::of(program);
    let mut makeup = Makeup::new(hex(program.fingerprint));
    makeup.add(kind::BREVET, "", brevet);
    makeup.add(kind::LUAU, "", luau);
    for pack in packs.iter() {
        let files = Packs::fingerprint_of(std::slice::from_ref(pack));
        makeup.add(kind::PACK, pack.name(), pack.version());
        makeup.add(kind::FILES, pack.name(), hex(files));
    }
    let order = Vec::from_iter(packs.iter().map(|it| it.name()));
    makeup.add(kind::ORDER, "", order.join(", "));
    // The fingerprint has the limits as `Debug` writes them, so this misses none.
    for line in format!("{limits:#?}").lines() {
        if let Some((name, value)) = line.trim().split_once(": ") {
            makeup.add(kind::LIMIT, name, value.trim_end_matches(','));
        }
    }
    for (name, value) in settings {
        makeup.add(kind::SETTING, name, brief(value));
    }
    for definition in definitions {
        for (param, value) in definition.forced.iter() {
            makeup.add(
                kind::PARAM,
                &format!("{}.{param}", definition.name),
                brief(value),
            );
        }
        if definition.left_out {
            makeup.add(kind::WITHOUT, &definition.name, "left out");
        }
    }
    makeup.add(kind::TICKS, "", ticks_per_second.to_string());
    makeup.add(kind::VOCABULARY, "", hex(hash(&words)));
    makeup.add(kind::TYPES, "", hex(hash(&types)));
    makeup.add(kind::DATA, "", hex(hash(data)));
    makeup
}

fn brief(value: &Value) -> String {
    match value {
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(text) if text.len() <= MOST_QUOTED => format!("{text:?}"),
        other => format!("a value with the hash {}", hex(hash(other))),
    }
}

fn hash(data: &impl Serialize) -> u64 {
    xxh3_64(&serde_json::to_vec(data).expect("plain data serialises"))
}

/// As text, because JSON's numbers may not hold 64 bits.
fn hex(hash: u64) -> String {
    format!("{hash:016x}")
}
