//! From source to bytecode: Luau checks the script as written, then compiles its rewritten form.
//!
//! Both parsers recurse, so they run on a thread with a stack that Luau's limit on nesting cannot
//! fill. Results are cached for the process, so a reload pays only for the files that changed.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use mlua::chunk::Compiler;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_128;

use super::outline::{Form, Outline, Usage};
use super::syntax::Source;
use super::{PlainLocale, fault, math, rewrite};
use crate::packs::error::{Diagnostic, ErrorKind};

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
    "rawlen",
    "rawset",
    "setmetatable",
    "string",
    "table",
    "tonumber",
    "tostring",
    "type",
    "typeof",
    "unpack",
    "vector",
];

/// What Luau's `math` can run inline and ours lacks.
const ABSENT_MATH: &[&str] = &["frexp", "isfinite", "isinf", "isnan", "ldexp", "lerp"];

pub(super) struct Script {
    /// Takes the library's helpers and returns the script as a function.
    pub bytecode: Vec<u8>,
    /// The bytes and line of the longest literal.
    pub longest_string: (usize, usize),
    pub outline: Arc<Outline>,
    /// Empty unless it has probes.
    #[cfg_attr(not(feature = "tools"), expect(dead_code))]
    pub landings: Arc<rewrite::Landings>,
}

/// Why a script does not compile. Its pack and file are filled in by [`script`].
pub(super) fn refusal(line: impl Into<Option<usize>>, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).at(fault::in_chunk("", line.into()))
}

fn luau_refusal(error: mlua::Error) -> Diagnostic {
    let mlua::Error::SyntaxError { message, .. } = error else {
        return refusal(None, error.to_string());
    };
    let (line, cause) = fault::split_line(&message).unzip();
    let cause = cause.unwrap_or(&message);
    let error = refusal(line, format!("syntax error: {cause}"));
    match cause {
        _ if cause.starts_with("Exceeded allowed recursion depth") => {
            refusal(line, "the script is nested too deeply")
        }
        _ if cause.starts_with("Incomplete statement") => error.of_kind(ErrorKind::LoneExpression),
        _ => error,
    }
}

#[derive(Default)]
struct Cache {
    scripts: FxHashMap<(u128, bool), Arc<Script>>,
    bytes: usize,
}

pub(super) fn script(
    chunk: &str,
    source: &str,
    string_bytes: usize,
    probed: bool,
) -> Result<Arc<Script>, Diagnostic> {
    within_limits(source, string_bytes, probed).map_err(|refusal| {
        let line = refusal.location.as_ref().and_then(|at| at.line);
        refusal.at(fault::in_chunk(chunk, line.map(|it| it as usize)))
    })
}

fn within_limits(
    source: &str,
    string_bytes: usize,
    probed: bool,
) -> Result<Arc<Script>, Diagnostic> {
    if source.len() > SOURCE_BYTES {
        let message = format!("the script is longer than {SOURCE_BYTES} bytes: split it up");
        return Err(refusal(None, message));
    }
    let script = cached(source, probed)?;
    let (bytes, line) = script.longest_string;
    if bytes > string_bytes {
        let message = format!("this string is longer than {string_bytes} bytes");
        return Err(refusal(line, message));
    }
    Ok(script)
}

fn cached(source: &str, probed: bool) -> Result<Arc<Script>, Diagnostic> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
    let cache = || CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    let key = (xxh3_128(source.as_bytes()), probed);
    if let Some(script) = cache().scripts.get(&key) {
        return Ok(script.clone());
    }
    let script = Arc::new(on_a_deep_stack(|| translate(source, probed))?);
    let mut cache = cache();
    if cache.bytes > CACHE_BYTES {
        *cache = Cache::default();
    }
    cache.bytes += source.len() + script.bytecode.len();
    cache.scripts.insert(key, script.clone());
    Ok(script)
}

fn on_a_deep_stack<T: Send>(
    parse: impl FnOnce() -> Result<T, Diagnostic> + Send,
) -> Result<T, Diagnostic> {
    std::thread::scope(|scope| {
        std::thread::Builder::new()
            .stack_size(STACK_BYTES)
            .spawn_scoped(scope, parse)
            .map_err(|error| refusal(None, format!("cannot start the compiler: {error}")))?
            .join()
            .unwrap_or_else(|_| Err(refusal(None, "the script could not be parsed")))
    })
}

fn translate(source: &str, probed: bool) -> Result<Script, Diagnostic> {
    if let Some(offset) = source.find('\0') {
        // Luau would take it for the end of the file.
        let line = source[..offset].matches('\n').count() + 1;
        return Err(refusal(line, "syntax error: a NUL character"));
    }
    let _locale = PlainLocale::enter();
    compiler().compile(source).map_err(luau_refusal)?;
    let (source, tree) = Source::parse(source)?;
    let rewritten = rewrite::rewrite(&source, &tree, probed)?;
    let outline = Arc::new(Outline::new(&source, &tree));
    let math = math::replaced().chain(ABSENT_MATH.iter().copied());
    let mut compiler = compiler()
        .set_mutable_globals(NEVER_INLINE.iter().copied())
        .set_disabled_builtins(math.map(|name| format!("math.{name}")));
    let mut nodes = outline.nodes.iter();
    if nodes.any(|it| matches!((&it.form, it.usage), (Form::Global(_), Usage::Set(_)))) {
        // Luau forgets that `math.log` is disabled if the script sets a global called `log`.
        compiler = compiler.add_mutable_global("math");
    }
    if source.text.contains("rawget") {
        // Otherwise only the rewriter uses it, and wants it inline.
        compiler = compiler.add_mutable_global("rawget");
    }
    if probed {
        // It keeps the names of locals.
        compiler = compiler.set_debug_level(2);
    }
    let bytecode = compiler.compile(rewritten.text).map_err(luau_refusal)?;
    Ok(Script {
        bytecode,
        longest_string: rewritten.longest_string,
        outline,
        landings: rewritten.landings.into(),
    })
}

/// Level 2 would fold calls of `math` with the platform's own functions, and inline away lines.
pub(super) fn compiler() -> Compiler {
    Compiler::new().set_optimization_level(1).set_debug_level(1)
}
