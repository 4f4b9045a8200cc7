//! Writes a runaway: a kind of function, one of the benchmark's cases, and a way to repeat it.

use proptest::prelude::*;
use proptest::sample::select;

use super::cases::{self, Case};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Tick,
    Timer,
    On,
    Before,
    Gained,
    Stats,
    Every,
    Migrate,
    Progress,
    Load,
}

const KINDS: [Kind; 10] = {
    use Kind::*;
    [
        Tick, Timer, On, Before, Gained, Stats, Every, Migrate, Progress, Load,
    ]
};

/// Ways to call `once` without end inside one call. It catches its own errors.
const WITHIN_A_CALL: [&str; 9] = [
    "while true do once() end",
    "local function again() once() again() end again()",
    "while true do pcall(function() while true do once() end end) end",
    "local function again() once() xpcall(again, again) again() end again()",
    "while true do coroutine.wrap(once)() end",
    "for _ in coroutine.wrap(function() while true do once() coroutine.yield(1) end end) do end",
    "local _ = setmetatable({}, { __index = function(t, k) once() return t[k + 1] end })[1]",
    "table.sort({ 1, 2, 3 }, function() while true do once() end end)",
    "string.gsub('xx', '.', function() repeat once() until false end)",
];

const HOARDING: &str = "once() self.state[-world.tick] = ('x'):rep(40000)";

/// Ways for a handler that may well return to be called without end, or to take ever more.
const ACROSS_CALLS: [&str; 7] = [
    HOARDING,
    "once() self:emit('again')",
    "once() self:emit('again') self:emit('again')",
    "once() for _, it in ipairs(self.unit.house:units()) do it:heal(1) end self:emit('again')",
    "once() for _ = 1, 200 do world.damage(self.unit, { amount = 0 }) end",
    "once() for _ = 1, 20 do world.spawn('tank', self.unit.house, 0, 0) end",
    "once() for k = 1, 100 do self.unit:add_status(world.tick .. 's' .. k) end",
];

#[derive(Clone)]
pub struct Runaway {
    pub kind: Kind,
    case: Case,
    way: &'static str,
    /// Whether it has one holder, or all the tanks.
    is_alone: bool,
}

pub fn any() -> impl Strategy<Value = Runaway> {
    // Those with definitions of their own would share the blame.
    let mut all = cases::read(&["language", "library", "words", "bonuses"]);
    all.retain(|it| it.load.is_empty());
    let ways = [&WITHIN_A_CALL[..], &ACROSS_CALLS[..]].concat();
    let parts = (
        select(&KINDS[..]),
        select(all),
        select(ways),
        prop::bool::ANY,
    );
    parts.prop_map(|(kind, case, way, is_alone)| {
        use Kind::*;
        let is_across = ACROSS_CALLS.contains(&way);
        // One that is gained afresh at every tick can hoard nothing.
        let can_act =
            matches!(kind, Tick | Timer | On | Before) || kind == Gained && way != HOARDING;
        let way = if is_across && !can_act {
            WITHIN_A_CALL[0]
        } else {
            way
        };
        // An `every` that fails pauses its holder, so it takes several to strike out.
        let is_alone = is_alone && !is_across && !matches!(kind, Progress | Every);
        Runaway {
            kind,
            case,
            way,
            is_alone,
        }
    })
}

impl Runaway {
    /// In a match it begins at the second tick.
    pub fn script(&self) -> String {
        let once = Case {
            times: Some(2),
            wide: self.case.wide.min(50),
            ..self.case.clone()
        };
        let (body, way) = (once.body(), self.way);
        let to = if self.is_alone { "soldier" } else { "tank" };
        let each_tick = |body: &str| {
            format!("every = 1, tick = function(self) if world.tick > 1 then {body} end end")
        };
        let hit = each_tick("world.damage(self.unit, { amount = 0 })");
        let (keys, on) = match self.kind {
            Kind::Tick => (each_tick("run(self)"), ""),
            Kind::Timer => (
                each_tick("self:after(1, 'wild') self:after(1, 'later')"),
                "",
            ),
            Kind::On => (hit, "damage_taken = run"),
            Kind::Before => (hit + ", before = { damage_taken = run }", ""),
            Kind::Gained => (String::new(), "gained = run"),
            Kind::Stats => (
                each_tick("self.state.now = world.tick")
                    + ", stats = function(self) if self.state.now then run(self) end end",
                "",
            ),
            Kind::Every => (
                "tick = function() end,
                every = function(self) if world.tick > 1 then run(self) end return 1 end"
                    .into(),
                "",
            ),
            Kind::Migrate => (
                "migrate = function(state) run({ state = state }) end".into(),
                "",
            ),
            Kind::Progress => ("progress = run".into(), ""),
            Kind::Load => (String::new(), ""),
        };
        let last = match self.kind {
            Kind::Load => "run({ state = {} })".to_owned(),
            // It is lent and taken back at every tick.
            Kind::Gained => format!(
                "bonus('lender', {{ {} }}) grant('lender', {{ to = '{to}' }})",
                each_tick("self.unit:remove_bonus('runaway') self.unit:add_bonus('runaway')")
            ),
            _ => format!("grant('runaway', {{ to = '{to}' }})"),
        };
        let state = self.case.state.as_deref().unwrap_or("{}");
        let code = format!(
            "{}
            event('again', {{ fields = {{ unit = 'unit' }}, heard_by = 'unit' }})
            local function run(self)
              local function once() pcall(function() {body} end) end
              {way}
            end
            bonus('runaway', {{
              state = {state},
              timers = {{ later = function() end, wild = run }},
              on = {{ again = run, {on} }},
              {keys}
            }})
            {last}",
            cases::DECLARATIONS
        );
        smaller(&(cases::values("constants", &code) + &code))
    }
}

/// The limits are low here, and the values must be too, or no case would get past making them.
fn smaller(script: &str) -> String {
    let sizes = [
        ("200000", "200"),
        ("100000", "300"),
        ("60000", "600"),
        ("59999", "599"),
        ("30000", "300"),
        ("16384", "64"),
        ("15000", "150"),
        ("12000", "120"),
        ("9000", "90"),
        ("7000", "70"),
        ("5000", "50"),
        ("4096", "64"),
        ("2000", "40"),
        ("500", "50"),
        ("499", "49"),
    ];
    let replace = |script: String, (large, small): &(&str, &str)| script.replace(large, small);
    sizes.iter().fold(script.to_owned(), replace)
}

impl std::fmt::Debug for Runaway {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.script())
    }
}
