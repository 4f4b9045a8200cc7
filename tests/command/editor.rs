//! `brevet types`: the editor's set-up, and the references generated with it.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::workspace::{Workspace, checkout};

fn with_types() -> Workspace {
    let workspace = Workspace::new();
    workspace.brevet(&["types"]).exits(0);
    workspace
}

fn schema(workspace: &Workspace, name: &str) -> Value {
    serde_json::from_str(&workspace.read(&format!(".brevet/schemas/{name}.json"))).unwrap()
}

#[test]
fn references_are_fresh() {
    let workspace = with_types();
    for page in ["api.md", "std.md"] {
        let kept = std::fs::read_to_string(checkout(&format!("docs/{page}"))).unwrap();
        assert!(
            kept == workspace.read(&format!(".brevet/{page}")),
            "docs/{page} is stale: run `cargo run -- types && cp .brevet/*.md docs`"
        );
    }
}

#[test]
fn own_settings_are_kept() {
    let workspace = Workspace::new();
    workspace.write("mine/.luarc.json", "{}");
    let output = workspace.brevet(&["types", "mine"]).exits(0);
    output.says(&["kept your .luarc.json", ".brevet/luarc.json"]);
    assert_eq!(workspace.read("mine/.luarc.json"), "{}");
    let example = workspace.read("mine/.brevet/luarc.json");
    assert!(example.contains(".brevet/types"));
}

#[test]
fn a_file_is_no_folder() {
    let workspace = Workspace::new();
    workspace.write("notes.txt", "mine");
    let output = workspace.brevet(&["types", "notes.txt"]).exits(2);
    output.says(&["notes.txt"]);
    assert_eq!(workspace.read("notes.txt"), "mine");
}

#[test]
fn schemas_refuse_unknown_keys_but_allow_a_partial_entry() {
    let workspace = with_types();
    let unit = &schema(&workspace, "data")["definitions"]["UnitData"];
    assert_eq!(unit["properties"]["hp"]["type"], "integer");
    assert_eq!(unit["additionalProperties"], false);
    assert_eq!(unit["required"], Value::Null);
    let scenario = schema(&workspace, "scenario");
    for key in ["seed", "seconds", "size", "house", "unit", "order"] {
        assert!(scenario["properties"][key].is_object(), "{key}");
    }
}

/// The manifest's schema is not derived, so this asks the parser which keys it knows.
#[test]
fn manifest_schema_has_the_keys_that_the_parser_has() {
    let workspace = with_types();
    let schema = schema(&workspace, "mod");
    let tables = [
        ("", &schema),
        (
            "[settings.a]\ndefault = 1",
            &schema["definitions"]["setting"],
        ),
        (
            "[dependencies.td]",
            &schema["definitions"]["requirement"]["anyOf"][2],
        ),
    ];
    for (table, schema) in tables {
        let manifest = format!("name = 'p'\nversion = '1.0.0'\napi = 1\n{table}\nqqqqqqqq = 1\n");
        workspace.write("p/mod.toml", manifest);
        let stderr = workspace.brevet(&["check", "p"]).exits(1).stderr;
        let (_, expected) = stderr.split_once("expected one of").expect(&stderr);
        let listed = expected.lines().next().unwrap().split('`');
        let mut known: Vec<_> = listed.skip(1).step_by(2).collect();
        let mut offered: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        known.sort();
        offered.sort();
        assert_eq!(offered, known);
    }
}

/// What the reference promises beyond the vocabulary is written out in `api.toml`.
#[test]
fn every_documented_global_and_member_exists() {
    let workspace = with_types();
    let page = workspace.read(".brevet/api.md");
    let names = |heading: &str| -> Vec<String> {
        let (_, section) = page.split_once(&format!("\n## {heading}")).unwrap();
        let section = section.split("\n## ").next().unwrap();
        let rows = section.lines().filter_map(|line| line.strip_prefix("| `"));
        let names = rows.map(|row| row.split(['(', '`']).next().unwrap().replace(':', "."));
        names.collect()
    };
    let asserts = |names: Vec<String>| -> String {
        assert!(!names.is_empty());
        let line = |name: &String| format!("assert({name} ~= nil, '{name}')\n");
        names.iter().map(line).collect()
    };
    let globals = ["At load", "Globals", "Beyond"].map(names).concat();
    let (globals, this, t) = (
        asserts(globals),
        asserts(names("`self`")),
        asserts(names("`t`")),
    );
    let script = format!(
        "{globals} bonus('b', {{ on = {{ gained = function(self) {this} print('ran') end }} }})
        bonus('lender', {{ on = {{ gained = function(self) self.unit:add_bonus('b') end }} }})
        grant('lender', {{ to = 'e1' }})"
    );
    let test = format!(
        "test('members', function(t) {t} t:spawn('e1', {{ house = 'a' }}) t:equal(#t:events('print'), 1) end)"
    );
    workspace.pack("p", &["td"]).write("p/a.lua", script);
    workspace.write("p/tests/a.lua", test);
    workspace.brevet(&["test", "p"]).exits(0);
}

fn language_server(workspace: &Workspace) -> Command {
    let mut command = Command::new("lua-language-server");
    for (flag, folder) in [("--logpath", ".server/log"), ("--metapath", ".server/meta")] {
        command.arg(format!("{flag}={}", workspace.path(folder).display()));
    }
    command
}

/// The line, from 1, and the kind of each problem in the folder `p`.
fn problems(workspace: &Workspace) -> Vec<(u64, String)> {
    language_server(workspace)
        .arg(format!("--check={}", workspace.path("p").display()))
        .arg("--check_format=json")
        .output()
        .expect("lua-language-server is on the PATH");
    let report: Value = serde_json::from_str(&workspace.read(".server/log/check.json")).unwrap();
    let files = report.as_object().into_iter().flat_map(|it| it.values());
    let mut found: Vec<_> = files
        .flat_map(|it| it.as_array().unwrap())
        .map(|it| {
            let line = it["range"]["start"]["line"].as_u64().unwrap();
            (line + 1, it["code"].as_str().unwrap().to_owned())
        })
        .collect();
    found.sort();
    found.dedup();
    found
}

#[test]
#[ignore = "needs lua-language-server"]
fn a_new_pack_type_checks() {
    let workspace = Workspace::new();
    workspace.brevet(&["new", "p"]).exits(0);
    assert_eq!(problems(&workspace), []);
}

#[test]
#[ignore = "needs lua-language-server"]
fn mistakes_are_flagged_without_annotations() {
    let workspace = Workspace::new();
    workspace.brevet(&["types", "p"]).exits(0);
    workspace.write(
        "p/a.lua",
        "bonus('b', { before = { damage_taken = function(self, hit)
           hit.amount = hit.amount / self.unit.hp
           print(hit.amont)
           hit.amout = 1
           print(hit.killed)
           self.unit:heel(1)
           self.unit:heal('all')
           print(hit.attacker.hp)
           print(os)
         end } })",
    );
    let expected = [
        (3, "undefined-field"),
        (4, "inject-field"),
        (5, "undefined-field"),
        (6, "undefined-field"),
        (7, "param-type-mismatch"),
        (9, "undefined-global"),
    ];
    let expected = expected.map(|(line, code)| (line, code.to_owned()));
    assert_eq!(problems(&workspace), expected);
}

/// Just enough of an editor to ask for completions.
struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
}

impl Editor {
    fn start(workspace: &Workspace, root: &str) -> Self {
        let mut server = language_server(workspace)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("lua-language-server is on the PATH");
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Self { server, replies };
        editor.ask("initialize", json!({ "rootUri": root, "capabilities": {} }));
        editor.send(json!({ "method": "initialized", "params": {} }));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let (text, stdin) = (message.to_string(), self.server.stdin.as_mut().unwrap());
        write!(stdin, "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": "ours", "method": method, "params": params }));
        loop {
            let mut header = String::new();
            while !header.ends_with("\r\n\r\n") {
                assert_ne!(self.replies.read_line(&mut header).unwrap(), 0);
            }
            let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
            self.replies.read_exact(&mut body).unwrap();
            let mut reply: Value = serde_json::from_slice(&body).unwrap();
            if reply["id"] == "ours" {
                return reply["result"].take();
            }
        }
    }

    /// What is offered after typing this in a handler, once the server has read the workspace.
    fn completions(&mut self, uri: &str, typed: &str) -> Vec<String> {
        let text = format!(
            "bonus('b', {{ on = {{ damage_dealt = function(self, hit)\n{typed}\nend }} }})"
        );
        let document = json!({ "uri": uri, "languageId": "lua", "version": 1, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        let place = json!({
            "textDocument": { "uri": uri },
            "position": { "line": 1, "character": typed.len() },
        });
        // Unlike completion, this request waits for the workspace.
        self.ask("textDocument/definition", place.clone());
        let offered = self.ask("textDocument/completion", place);
        let items = offered["items"].as_array().expect("completions").iter();
        let name = |item: &Value| item["label"].as_str()?.split('(').next().map(str::to_owned);
        items.filter_map(name).collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

#[test]
#[ignore = "needs lua-language-server"]
fn handlers_get_completion_without_annotations() {
    let workspace = Workspace::new();
    workspace.brevet(&["types", "p"]).exits(0);
    let path = workspace.path("p").display().to_string().replace('\\', "/");
    let root = format!("file:///{}", path.trim_start_matches('/'));
    let mut editor = Editor::start(&workspace, &root);
    let cases = [
        (
            "a",
            "hit.",
            ["attacker", "victim", "amount", "killed"],
            "heal",
        ),
        (
            "b",
            "self.unit:",
            ["heal", "nearby", "add_status", "fire"],
            "victim",
        ),
    ];
    for (file, typed, wanted, unwanted) in cases {
        let offered = editor.completions(&format!("{root}/{file}.lua"), typed);
        let has = |name: &str| offered.iter().any(|it| it == name);
        assert!(
            wanted.into_iter().all(has) && !has(unwanted),
            "{typed} {offered:?}"
        );
    }
}

#[test]
fn the_editors_library_is_the_sandboxs() {
    let workspace = with_types();
    let library = workspace.read(".brevet/types/library.lua");
    let mut declared: Vec<String> = Vec::new();
    for line in [library, workspace.read(".brevet/types/brevet.lua")]
        .concat()
        .lines()
    {
        let name = line
            .strip_prefix("function ")
            .and_then(|it| it.split('(').next());
        declared.extend(name.or(line.strip_suffix(" = {}")).map(String::from));
    }
    let fields = workspace.read(".brevet/types/library.lua");
    let fields = fields
        .lines()
        .filter_map(|it| it.strip_prefix("---@field ")?.split(' ').next());
    declared.extend(fields.map(|name| format!("math.{name}")));
    declared.retain(|it| {
        !it.contains([':', ' ']) && !it.starts_with("world.") && !it.starts_with("test")
    });
    let walk = "for name, value in pairs(_G) do
          print(name)
          for key in pairs(table.find({ math, string, table, coroutine }, value) and value or {}) do print(name .. '.' .. key) end
        end";
    let test = "test('names', function(t) t:ok(true) end)";
    workspace
        .pack("p", &[])
        .write("p/a.lua", walk)
        .write("p/tests/a.lua", test);
    let results = workspace.brevet(&["test", "p", "--json"]).exits(0).json();
    let mut offered: Vec<String> =
        serde_json::from_value(results["tests"][0]["output"].clone()).unwrap();
    offered.sort();
    declared.sort();
    assert_eq!(declared, offered);
}

#[test]
#[ignore = "needs lua-language-server"]
fn luaus_syntax_passes_and_what_the_sandbox_lacks_does_not() {
    let workspace = Workspace::new();
    workspace.brevet(&["types", "p"]).exits(0);
    workspace.write(
        "p/a.lua",
        "for n = 1, 3 do if n == 2 then continue end local m = n // 2; m += 1; print(`{m}`, m, ('a'):upper()) end
         math.randomseed(1)
         print(rawget)
         test.skip('later', function(t) t:ok(true) end)
         for _, unit in ipairs(world.houses()[1]:units()) do print(unit.hpp) end",
    );
    let expected = [
        (2, "undefined-field"),
        (3, "undefined-global"),
        (5, "undefined-field"),
    ];
    assert_eq!(
        problems(&workspace),
        expected.map(|(line, code)| (line, code.to_owned()))
    );
}
