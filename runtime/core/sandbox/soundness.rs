//! Refuses a build of Luau whose arithmetic is not that of every other.
//!
//! A game compiles Luau with its own flags, against its own C library. What differs between common
//! ones is worked out in Rust instead; this catches the rest, which would otherwise show as a desync.

use mlua::Lua;

use super::compile;

/// Each is true under IEEE 754, with `one` passed in so that nothing is worked out in advance.
const CHECKS: [(&str, &str); 7] = [
    (
        // Rounded to 64 bits first, the sum would be a tie, and go down.
        "one + 1.1102230328969627e-16 > one",
        "rounds twice, as the x87 does: compile it with `-msse2 -mfpmath=sse`",
    ),
    (
        "one + 1e-17 == one and one - 1e-17 == one",
        "does not round to the nearest: leave this thread's rounding mode alone",
    ),
    (
        "one * 2.2250738585072014e-308 / 4 * 4 == 2.2250738585072014e-308",
        "takes tiny numbers for 0: do not link with `-ffast-math`, nor set flush-to-zero on this thread",
    ),
    (
        "(one - 1) / 0 ~= (one - 1) / 0 and not ((one - 1) / 0 <= one)",
        "mistakes NaN for a number: compile it without `-ffast-math` or `/fp:fast`",
    ),
    (
        "math.floor(-one / 1e300) == -1 and math.ceil(one / 1e300) == 1 and 49 * one // 49 == 1",
        "rounds to whole numbers wrongly: compile it without `-ffast-math` or `/fp:fast`",
    ),
    (
        "tonumber('9007199254740993.000000000000000000001') == 9007199254740994 and tonumber('0x1.8p1') == 3",
        "reads numbers inexactly: use a C library that keeps to C99",
    ),
    (
        "string.format('%.20f %.0f %g', one / 10, one * 2.5, one * 1e21) == '0.10000000000000000555 2 1e+21'",
        "writes numbers inexactly: use a C library that keeps to C99",
    ),
];

/// `lua` has Luau's own libraries.
pub(super) fn check(lua: &Lua) -> mlua::Result<()> {
    let checks = CHECKS.map(|it| it.0).join(", ");
    let code = compile::compiler().compile(format!("local one = ... return {checks}"))?;
    let chunk = lua.load(code).set_mode(mlua::chunk::ChunkMode::Binary);
    let held: mlua::Variadic<bool> = chunk.call(1.0)?;
    match held.iter().zip(CHECKS).find(|it| !it.0) {
        Some((_, (_, fault))) => Err(super::raise(crate::packs::error::Diagnostic::error(
            format!(
                "scripts would give other results here than elsewhere, since this program's Luau {fault}"
            ),
        ))),
        None => Ok(()),
    }
}

#[test]
fn a_c_library_that_reads_numbers_inexactly_is_refused() {
    let lua = Lua::new();
    check(&lua).unwrap();
    let short =
        lua.create_function(|_, text: String| Ok(text[..text.len().min(17)].parse::<f64>().ok()));
    lua.globals().set("tonumber", short.unwrap()).unwrap();
    assert!(
        check(&lua)
            .unwrap_err()
            .to_string()
            .contains("reads numbers inexactly")
    );
}
