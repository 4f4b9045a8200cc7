//! The little Markdown that the references need.

pub const GENERATED: &str = "<!-- Written by `brevet types`. Do not edit. -->";

pub fn code(text: impl std::fmt::Display) -> String {
    format!("`{text}`")
}

pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let line = |cells: [String; N]| {
        let cells = cells.map(|cell| cell.replace('|', "\\|").replace('\n', " "));
        format!("| {} |\n", cells.join(" | "))
    };
    let rule = format!("|{}\n", "---|".repeat(N));
    line(headings.map(str::to_owned)) + &rule + &rows.into_iter().map(line).collect::<String>()
}
