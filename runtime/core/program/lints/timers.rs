//! Finds `self:after(ticks, "name")` and `self:cancel("name")` where no such timer is defined.

use full_moon::LuaVersion;
use full_moon::tokenizer::{Lexer, LexerResult, Token, TokenType};

use crate::program::{Compiled, Definition};
use crate::{Diagnostic, Location};

pub(super) fn undefined(program: &Compiled) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for pack in program.packs.iter().filter(|pack| pack.is_root()) {
        for file in pack.scripts() {
            let calls = timer_calls(pack.text(file).unwrap_or_default());
            for (name, line) in calls {
                found.extend(check(
                    program,
                    &name,
                    Location::new(pack.name(), file, line),
                ));
            }
        }
    }
    found
}

/// The call belongs to the definition whose handler starts nearest above it, unless that handler
/// has ended: then it is in a helper, which any definition of the file may use.
fn check(program: &Compiled, name: &str, at: Location) -> Option<Diagnostic> {
    let in_file = |location: &Location| (&location.pack, &location.file) == (&at.pack, &at.file);
    let mut owners: Vec<(&Definition, u32)> = Vec::new();
    for definition in &program.definitions {
        let hooks = definition.hooks.iter().map(|hook| &hook.handler);
        let handlers = hooks
            .chain(definition.timers.iter().map(|(_, handler)| handler))
            .chain(&definition.tick);
        owners.extend(
            handlers
                .filter(|it| in_file(&it.location))
                .filter_map(|it| Some((definition, it.location.line?))),
        );
    }
    let text = program.packs.get(&at.pack)?.text(&at.file)?;
    let above = owners
        .iter()
        .filter(|(_, start)| Some(*start) <= at.line)
        .max_by_key(|(_, start)| *start);
    let inside = |(_, start): &&(_, u32)| {
        let between = text
            .lines()
            .take(at.line.unwrap_or(0) as usize)
            .skip(*start as usize);
        !between
            .into_iter()
            .any(|line| line.starts_with("local ") || line.starts_with("function "))
    };
    let problem = match above.filter(inside) {
        Some((definition, _)) => definition.timer(name).err()?,
        None if owners
            .iter()
            .any(|(definition, _)| definition.timer(name).is_ok()) =>
        {
            return None;
        }
        None => owners.first()?.0.timer(name).err()?,
    };
    Some(problem.at(at))
}

/// Each timer that is named by a plain string, with its line.
fn timer_calls(source: &str) -> Vec<(String, u32)> {
    let tokens = match Lexer::new(source, LuaVersion::luau()).collect() {
        LexerResult::Ok(tokens) | LexerResult::Recovered(tokens, _) => tokens,
        LexerResult::Fatal(_) => return Vec::new(),
    };
    let tokens: Vec<_> = tokens
        .into_iter()
        .filter(|token| !token.token_type().is_trivia())
        .collect();
    let texts: Vec<_> = tokens.iter().map(Token::to_string).collect();
    let call = |at: usize| {
        let place = match texts
            .get(at..at + 4)?
            .iter()
            .map(String::as_str)
            .collect::<Vec<_>>()[..]
        {
            ["self", ":", "after", "("] => 1,
            ["self", ":", "cancel", "("] => 0,
            _ => return None,
        };
        let start = at + 4 + argument_start(&texts[at + 4..], place)?;
        match (
            tokens.get(start)?.token_type(),
            texts.get(start + 1)?.as_str(),
        ) {
            (TokenType::StringLiteral { literal, .. }, "," | ")") => Some((
                literal.to_string(),
                tokens[start].start_position().line() as u32,
            )),
            _ => None,
        }
    };
    (0..tokens.len()).filter_map(call).collect()
}

/// Where the argument in this place begins, among the tokens after a call's opening bracket.
fn argument_start(tokens: &[String], place: usize) -> Option<usize> {
    let (mut depth, mut commas) = (0u32, 0);
    for (at, token) in tokens.iter().enumerate() {
        match token.as_str() {
            _ if commas == place => return Some(at),
            "(" | "{" | "[" => depth += 1,
            ")" | "}" | "]" => depth = depth.checked_sub(1)?,
            "," if depth == 0 => commas += 1,
            _ => {}
        }
    }
    None
}
