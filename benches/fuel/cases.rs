//! Awkward things for a script to do, by the name of what they try. The tests use them too.

use serde::Deserialize;

/// One thing to do over and over. Each text is Lua, and may name what is in `values.toml`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Case {
    /// The function, word or construct.
    pub name: String,
    /// The body of the loop, in which `i` counts the turns.
    pub op: String,
    /// How many times that is written out, if more than once.
    pub wide: usize,
    /// The turns of one call. If not given, it goes on until it is stopped.
    pub times: Option<u32>,
    /// What the handler does before the loop.
    pub first: String,
    /// What the bonus does a tick before it begins.
    pub prepare: String,
    /// More for the top of the script.
    pub load: String,
    /// The state that the bonus starts with.
    pub state: Option<String>,
    /// More keys for its definition.
    pub keys: String,
    /// Whether every unit holds it, and not only the `hero`.
    pub all: bool,
    /// Whether the handler is meant to end in a plain error.
    pub fails: bool,
}

/// What every case may use.
pub const DECLARATIONS: &str =
    "event('ping', { fields = { unit = 'unit?', value = 'any?' }, heard_by = 'unit' })
    bonus('lent', { params = { p = {} }, stats = { firepower = { add = 1 } } })
    meter('pool', { max = 100, regen = 1 })
    bonus('stacked', { stacks = 1000, lasting = true, tags = 'a', stats = { firepower = { add = 1 } } })
    bonus('spell', { cast = { target = 'unit', cost = { pool = 0 }, run = function() end } })
    bonus('slow', { cast = { time = 5, run = function() end, auto = function() return true end } })
    bonus('doctrine', { of = 'house', cast = { run = function() end, auto = function() end } })";

fn file(name: &str) -> toml::Table {
    let path = format!(
        "{}/benches/fuel/cases/{name}.toml",
        env!("CARGO_MANIFEST_DIR")
    );
    let text = std::fs::read_to_string(path).expect("the cases are in the checkout");
    text.parse().expect("the cases are TOML")
}

/// The cases of these files.
pub fn read(files: &[&str]) -> Vec<Case> {
    let mut all = Vec::new();
    for (name, cases) in files.iter().flat_map(|it| file(it)) {
        for case in cases.as_array().expect("a name has a list of cases") {
            let case = match case.as_str() {
                Some(op) => Case {
                    op: op.to_owned(),
                    ..Case::default()
                },
                None => case
                    .clone()
                    .try_into()
                    .expect("a case has the keys of `Case`"),
            };
            all.push(Case {
                name: name.clone(),
                ..case
            });
        }
    }
    all
}

/// Declares the values of a section that `code` names.
pub fn values(section: &str, code: &str) -> String {
    static VALUES: std::sync::LazyLock<toml::Table> = std::sync::LazyLock::new(|| file("values"));
    let mut lines = String::new();
    for (name, value) in VALUES[section].as_table().into_iter().flatten().rev() {
        let is_gap = |it: char| !it.is_alphanumeric() && it != '_';
        if code
            .split(is_gap)
            .chain(lines.split(is_gap))
            .any(|it| it == name)
        {
            lines = format!(
                "local {name} = {} {lines}",
                value.as_str().unwrap_or_default()
            );
        }
    }
    lines
}

impl Case {
    /// The body of a function of `self` that does it.
    pub fn body(&self) -> String {
        let times = self
            .times
            .map_or("math.huge".to_owned(), |it| it.to_string());
        let ops = vec![self.op.as_str(); self.wide.max(1)].join(" ");
        let code = format!("{} for i = 1, {times} do {ops} end", self.first);
        values("locals", &code) + &code
    }

    /// A script with so many bonuses that do it, from the second tick on.
    pub fn script(&self, name: &str, copies: u32) -> String {
        let (body, prepare) = (self.body(), values("locals", &self.prepare) + &self.prepare);
        let (load, keys, state) = (
            &self.load,
            &self.keys,
            self.state.as_deref().unwrap_or("{}"),
        );
        let every = if keys.starts_with("every") {
            ""
        } else {
            "every = 1,"
        };
        let holders = if self.all { "{}" } else { "{ to = 'hero' }" };
        let code = format!(
            "{load}
            local function prepare(self) {prepare} end
            local function work(self) {body} end
            for copy = 1, {copies} do
              bonus('{name}_' .. copy, {{
                state = {state},
                timers = {{ later = function() end }},
                tick = function(self)
                  if world.tick > 1 then work(self) elseif copy == 1 then prepare(self) end
                end,
                {every} {keys}
              }})
              grant('{name}_' .. copy, {holders})
            end"
        );
        values("constants", &code) + &code
    }
}

impl std::fmt::Display for Case {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let state = self.state.as_deref().unwrap_or_default();
        let parts = [&self.op, state, &self.first, &self.prepare, &self.load];
        let parts = Vec::from_iter(parts.into_iter().filter(|it| !it.is_empty()));
        let wide = if self.wide > 1 {
            format!("{} of ", self.wide)
        } else {
            String::new()
        };
        let all = if self.all { "all do " } else { "" };
        write!(out, "{}: {all}{wide}{}", self.name, parts.join(" | "))
    }
}
