//! Random programs, thick with what the sandbox rewrites or wraps.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

/// Notes values as text that does not depend on addresses, key order or the wording of errors.
pub const RECORDER: &str = r#"
local noted = {}
local function text(value, depth)
  if type(value) == "number" then return value ~= value and "nan" or string.format("%.17g", value) end
  if type(value) == "string" then return string.format("%q", value) end
  if type(value) ~= "table" then return type(value) == "boolean" and tostring(value) or type(value) end
  local parts = {}
  for key, inner in next, depth < 3 and value or {} do
    table.insert(parts, table.concat({ text(key, 3), text(inner, depth + 1) }, "="))
  end
  table.sort(parts)
  return table.concat({ "{", table.concat(parts, ","), "}" })
end
local function note(...)
  for index = 1, select('#', ...) do table.insert(noted, text(select(index, ...), 0)) end
  table.insert(noted, select('#', ...))
  return ...
end
local function try(body)
  if not pcall(body) then table.insert(noted, "error") end
end
"#;

/// In a template, `$` and a letter stand for a random choice from that list.
const GRAMMAR: &[(char, &[&str])] = &[
    // The first two of each list lead no deeper.
    (
        'S',
        &[
            "note(a, b, s, list, box)",
            "a += 1",
            "note($E)",
            "note($C)",
            "note($C)",
            "note($C)",
            "$V = $E",
            "$V ..= $E",
            "$V ..= $T",
            "do local n = $W n ^= $P $V = n end",
            "box[note('w')] = $W box.w ^= $P",
            "$V, $V = $C",
            "s = $T .. 1\n(note)(s)",
            "if $E then $S else $S end",
            "for i = 1, 3 do if i == 2 then continue end $S note(i) end",
            "for i, v in $I do note(i, v) $S end",
            "do local q = { 1, 2 } for i, v in $Q do note(v) if #q < 6 and i % 3 > 0 then q[#q + 1] = $N end end end",
            "do local q = { 1, 2, 3, 4 } for i, v in $Q do note(v) q[i + 1] = nil end end",
            "do local n = 0 for k, v in { x = 1, y = 2, [1.5] = 4, [true] = 8, 16 } do n += v end note(n) end",
            "do local n = 0 while n < 2 do n += 1 $S end end",
            "repeat local kept = $E local f = function() kept = { kept } return kept end until note(f())",
            "do local function f(...) $S return ... end note(f($E, $E)) end",
            "do local c = 0 local function up() c += 1 return c end note(up() .. up(), up() ^ up()) end",
            "note(coroutine.wrap(function() for _, v in $I do coroutine.yield(v .. $T) end end)())",
            "note((pcall(function() $S error({}) end)))",
            "note(xpcall(error, function(it) return it.n end, { n = $N }))",
            "--[[ a ^ b .. ]] $S -- for x in y\n",
        ],
    ),
    (
        'V',
        &[
            "a",
            "b",
            "s",
            "box.x",
            "box[note(1)]",
            "box.inner.y",
            "note(box)[note('k')]",
        ],
    ),
    (
        'I',
        &[
            "{ 'p', 'q' }",
            "ipairs({ 1, 2, nil, 4 })",
            "pairs({ $N, $N })",
            "next, { $T }",
            "odd",
            "('a b'):gmatch('%a')",
        ],
    ),
    ('Q', &["q", "pairs(q)", "ipairs(q)", "next, q"]),
    (
        'E',
        &[
            "a",
            "s",
            "$N",
            "$T",
            "$O",
            "$E .. $E",
            "($E)",
            "$E == $E",
            "($E and $E or $E)",
            "(if $E then $E else $E)",
            "#$T",
            "odd ^ $O",
            "$W ^ odd",
            "$C",
        ],
    ),
    (
        'O',
        &["nil", "true", "false", "odd", "{ 1 }", "box.x", "1", "'2'"],
    ),
    (
        'N',
        &[
            "3",
            "0.1",
            "-2",
            "0",
            "1e10",
            "2.5",
            "$N + $N",
            "$N * $N",
            "($N) // 2",
            "-$W ^ $P",
            "$W ^ $P ^ 1",
            "$W ^ -$P",
            "b0 ^ 3",
            "b0 ^ 0.5",
        ],
    ),
    // Powers that every C library gets right, since plain Luau's answer is that library's.
    ('W', &["2", "10", "3", "(-2)", "0.5", "'4'"]),
    ('P', &["2", "3", "0", "1", "5", "(4)"]),
    (
        'X',
        &["1", "2", "-1", "0", "3", "9", "-9", "2.7", "'2'", "nil"],
    ),
    (
        'T',
        &[
            "'ab,c'",
            "''",
            "'10'",
            "\"A b\"",
            "[[x]]",
            "'a\\z\n\n b'",
            "`<{$N}>`",
            "($T .. $T)",
            "($N .. $T)",
            "($T):upper()",
        ],
    ),
    ('L', &["list", "{ 3, 1, 2 }", "{}", "{ 'b', 'a' }"]),
    (
        'C',
        &[
            "select('#', a, nil)",
            "type(box)",
            "select($X, 1, 2, 3)",
            "string.sub($T, $X, $X)",
            "string.byte($T, $X, $X)",
            "string.rep($T, $X)",
            "string.find($T, '%a+', $X)",
            "string.find($T, ',', $X, $O)",
            "string.match($T, '(%w)(%w?)', $X)",
            "string.gsub($T, '%w', '%0%0', $X)",
            "string.gsub($T, '%a', function(it) return it .. $T end)",
            "string.split($T, $T)",
            "string.reverse($T)",
            "string.format('%5.2f %d %s %q %x', $N, $W, $T, $T, $P)",
            "tonumber($E)",
            "tonumber($T, 16)",
            "tostring($N)",
            "table.concat($L, $T, $X, $X)",
            "table.insert(list, $N)",
            "table.insert(list, 1, $T)",
            "table.remove($L, $X)",
            "table.find($L, $X, $X)",
            "table.move({ 1, 2, 3 }, $X, $X, $X, {})",
            "table.pack(unpack($L, $X, $X))",
            "table.clone($L)",
            "table.sort($L)",
            "table.clone(odd) .. 1",
            "next($L)",
            "math.max($N, $X)",
            "math.pow($W, $P)",
            "math.round($N)",
            "math.fmod($N, $X)",
        ],
    ),
];

const PRELUDE: &str = "
local a, b, s, list = 1, 2, 'x', { 5, 6, 7 }
local box, b0 = { 'one', x = 'x', k = 3, inner = { y = 2 } }, tonumber('1.7')
local odd = setmetatable({}, {
  __concat = function(left, right) return type(left) .. type(right) end,
  __pow = function(left, right) return type(right) .. type(left) end,
  __iter = function() return ipairs({ 'm', 'n' }) end,
})
";

pub fn generate(seed: u64) -> String {
    let mut dice = TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4));
    let statement = |_| format!("try(function() {} end)\n", expand("$S $S", 5, &mut dice));
    PRELUDE.to_owned() + &(0..25).map(statement).collect::<String>()
}

fn expand(template: &str, depth: u32, dice: &mut TestRng) -> String {
    let mut pieces = template.split('$');
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (_, choices) = GRAMMAR
            .iter()
            .find(|(it, _)| piece.starts_with(*it))
            .unwrap();
        let choice = dice.next_u32() as usize % if depth == 0 { 2 } else { choices.len() };
        // A space keeps two minus signs from making a comment.
        text += &format!(
            " {}{}",
            expand(choices[choice], depth.saturating_sub(1), dice),
            &piece[1..]
        );
    }
    text
}
