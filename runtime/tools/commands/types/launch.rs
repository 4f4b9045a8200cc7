//! A pack's launch configurations, for the debugger in VS Code and in Neovim.

use serde_json::{Value as Json, json};

use crate::Pack;
use crate::tools::battle::Tools;
use crate::tools::viewer::USUAL_PORTS;

pub const FILE: &str = ".vscode/launch.json";

pub fn configurations(tools: &Tools, pack: &Pack) -> String {
    let tests = pack.files().filter(|it| it.starts_with("tests/"));
    let mut lines = tests.filter_map(|it| pack.text(it)).flat_map(str::lines);
    let test = lines.find_map(|it| it.strip_prefix("test(\"")?.split('"').next());
    let play = json!({ "name": "Play", "request": "launch", "packs": ["."], "page": true });
    let test =
        test.map(|it| json!({ "name": "Test", "request": "launch", "packs": ["."], "test": it }));
    let attach = json!({ "name": "Attach", "request": "attach", "port": USUAL_PORTS.start });
    let launches = [play].into_iter().chain(test).filter(|_| tools.can_play);
    let all = launches.chain([attach]).map(|mut it| {
        it["type"] = "brevet".into();
        if tools.command != "brevet" {
            it["command"] = json!(tools.command);
        }
        it
    });
    format!(
        "{:#}\n",
        json!({ "version": "0.2.0", "configurations": Json::from_iter(all) })
    )
}
