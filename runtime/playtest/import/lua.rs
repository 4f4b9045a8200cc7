//! Lua source. Text from the file enters it only through [`string`].

use std::fmt::Display;

use super::sheet::tidy;

/// A string literal in plain Lua 5.1, with every byte escaped that could end it.
pub fn string(text: &str) -> String {
    let escape = |byte: u8| match byte {
        b'"' | b'\\' | ..b' ' | 0x7f.. => format!("\\{byte:03}"),
        _ => char::from(byte).to_string(),
    };
    format!("\"{}\"", text.bytes().map(escape).collect::<String>())
}

/// `{ name = 1, other = 0.5 }`, from names of our own.
pub fn figures<'a>(fields: impl IntoIterator<Item = (&'a str, f64)>) -> String {
    let fields = fields.into_iter();
    let fields: Vec<_> = fields
        .map(|(name, it)| format!("{name} = {}", tidy(it)))
        .collect();
    format!("{{ {} }}", fields.join(", "))
}

pub fn number(figure: f64) -> String {
    tidy(figure).to_string()
}

/// `{ 1, 2 }`, from values that are Lua already.
pub fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    match items.is_empty() {
        true => "{}".to_owned(),
        false => format!("{{ {} }}", items.join(", ")),
    }
}

/// `{ name = "a" }`, from names of our own and values that are Lua already.
pub fn table(fields: &[(&str, String)]) -> String {
    list(fields.iter().map(|(name, it)| format!("{name} = {it}")))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_string_cannot_be_ended_from_inside() {
        assert_eq!(super::string("a\"\\\n1é"), r#""a\034\092\0101\195\169""#);
    }
}
