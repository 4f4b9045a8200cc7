//! From source to bytecode: Luau checks the script as written, then compiles its rewritten form.
//!
//! Both parsers recurse, so they run on a thread with a stack that Luau's limit on nesting cannot
//! fill. Results are cached for the process, so a reload pays only for the files that changed.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use mlua::chunk::Compiler;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::rewrite::{self, Survey};
use super::{Fault, PlainLocale, fault, library};
use crate::packs::error::Diagnostic;

/// The syntax tree takes some hundred times the memory of its source.
const SOURCE_BYTES: usize = 1 << 20;
/// Reserved, and touched only as deep as the script nests.
const STACK_BYTES: usize = 128 << 20;
/// The cache is emptied when it has seen this much source.
const CACHE_BYTES: usize = 8 << 20;

/// With these, Luau would run its own function inline, whatever the environment holds.
const NEVER_INLINE: &[&str] = &[
    "bit32",
    "buffer",
    "getmetatable",
    "integer",
    "rawget",
    "rawlen",
    "rawset",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "typeof",
    "unpack",
    "vector",
];

/// What Luau's `math` can run inline and ours lacks.
const ABSENT_MATH: &[&str] = &["frexp", "isfinite", "isinf", "isnan", "ldexp", "lerp"];

pub(super) struct Script {
    /// Takes the library's helpers and returns the script as a function.
    pub bytecode: Vec<u8>,
    pub survey: Survey,
}

/// Why a script does not compile.
pub(super) struct Refusal {
    pub line: Option<usize>,
    pub message: String,
}

impl Refusal {
    pub fn new(line: impl Into<Option<usize>>, message: impl Into<String>) -> Self {
        Self {
            line: line.into(),
            message: message.into(),
        }
    }

    pub fn in_chunk(self, chunk: &str) -> Fault {
        let location = fault::in_chunk(chunk, self.line);
        Fault {
            diagnostic: Diagnostic::error(self.message).at(location),
            over_budget: false,
        }
    }
}

impl From<mlua::Error> for Refusal {
    fn from(error: mlua::Error) -> Self {
        let mlua::Error::SyntaxError { message, .. } = error else {
            return Self::new(None, error.to_string());
        };
        let numbered = message.trim_start_matches(':').split_once(": ");
        let (line, cause) = numbered.unwrap_or(("", &message));
        let message = if cause.starts_with("Exceeded allowed recursion depth") {
            "the script is nested too deeply".to_owned()
        } else {
            format!("syntax error: {cause}")
        };
        Self::new(line.parse().ok(), message)
    }
}

#[derive(Default)]
struct Cache {
    scripts: FxHashMap<u128, Arc<Script>>,
    bytes: usize,
}

pub(super) fn script(source: &str, string_bytes: usize) -> Result<Arc<Script>, Refusal> {
    if source.len() > SOURCE_BYTES {
        let message = format!("the script is longer than {SOURCE_BYTES} bytes: split it up");
        return Err(Refusal::new(None, message));
    }
    let script = cached(source)?;
    let (bytes, line) = script.survey.longest_string;
    if bytes > string_bytes {
        let message = format!("this string is longer than {string_bytes} bytes");
        return Err(Refusal::new(line, message));
    }
    Ok(script)
}

fn cached(source: &str) -> Result<Arc<Script>, Refusal> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = xxh3_128(source.as_bytes());
    if let Some(script) = cache().scripts.get(&key) {
        return Ok(script.clone());
    }
    let script = Arc::new(on_a_deep_stack(|| translate(source))?);
    let mut cache = cache();
    if cache.bytes > CACHE_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += source.len() + script.bytecode.len();
    cache.scripts.insert(key, script.clone());
    Ok(script)
}

pub(super) fn on_a_deep_stack<T: Send>(
    parse: impl FnOnce() -> Result<T, Refusal> + Send,
) -> Result<T, Refusal> {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, parse)
            .map_err(|error| Refusal::new(None, format!("cannot start the compiler: {error}")))?
            .join()
            .unwrap_or_else(|_| Err(Refusal::new(None, "the script could not be parsed")))
    })
}

fn translate(source: &str) -> Result<Script, Refusal> {
    if let Some(offset) = source.find('\0') {
        // Luau would take it for the end of the file.
        let line = source[..offset].matches('\n').count() + 1;
        return Err(Refusal::new(line, "syntax error: a NUL character"));
    }
    let _locale = PlainLocale::enter();
    compiler().compile(source)?;
    let (rewritten, survey) = rewrite::rewrite(source)?;
    let math = library::PORTABLE_MATH.iter().map(|(name, _)| name);
    let math = math.chain(&["atan2", "log", "pow"]).chain(ABSENT_MATH);
    let mut compiler = compiler()
        .set_mutable_globals(NEVER_INLINE.iter().copied())
        .set_disabled_builtins(math.map(|name| format!("math.{name}")));
    if survey.sets_globals {
        // Luau forgets that `math.log` is disabled if the script sets a global called `log`.
        compiler = compiler.add_mutable_global("math");
    }
    let bytecode = compiler.compile(rewritten)?;
    Ok(Script { bytecode, survey })
}

/// Level 2 would fold calls of `math` with the platform's own functions, and inline away lines.
pub(super) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}
