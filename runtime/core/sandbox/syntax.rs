//! A script's syntax tree, with the text and the lines that its offsets stand for.

use full_moon::LuaVersion;
use full_moon::ast::Ast;
use full_moon::tokenizer::Token;

use super::compile::refusal;
use super::mask::mask;
use crate::packs::error::Diagnostic;

/// The tree is of the masked text, so its own strings and line numbers mean nothing.
pub(super) struct Source<'a> {
    pub text: &'a str,
    /// The offset of each line feed.
    breaks: Vec<usize>,
    /// Such as `@native`, which the tree lacks.
    pub attributes: Vec<std::ops::Range<usize>>,
}

impl<'a> Source<'a> {
    /// Both parsing and dropping the tree recurse, so this needs a deep stack.
    pub fn parse(text: &'a str) -> Result<(Self, Ast), Diagnostic> {
        let breaks = text.match_indices('\n').map(|(at, _)| at).collect();
        let (masked, attributes) = mask(text);
        let source = Self {
            text,
            breaks,
            attributes,
        };
        let parsed = full_moon::parse_fallible(&masked, LuaVersion::luau());
        match parsed.errors().first() {
            None => Ok((source, parsed.into_ast())),
            Some(error) => {
                let message = format!("syntax error: {}", error.error_message());
                Err(refusal(source.line_at(error.range().0.bytes()), message))
            }
        }
    }

    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.breaks.partition_point(|at| *at < offset)
    }

    pub fn line(&self, token: &Token) -> usize {
        self.line_at(token.start_position().bytes())
    }

    /// A token as it was written.
    pub fn written(&self, token: &Token) -> &'a str {
        &self.text[token.start_position().bytes()..token.end_position().bytes()]
    }
}
