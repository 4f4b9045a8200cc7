//! What an editor is shown of a stop: its stack, its scopes, and the trees of their values.

use anyhow::{Context, bail};
use dapts::{EvaluateResponse, Scope, ScopePresentationHint, StackFrame, Variable};

use super::link::Link;
use super::sources::Sources;
use crate::tools::debug::{Ask, Root, Shown, StopView};

pub struct Stopped {
    pub view: StopView,
    pub revision: u64,
    /// What each reference stands for, from `first` on. No two stops share one.
    trees: Vec<Tree>,
    first: u32,
}

#[derive(Clone, PartialEq)]
enum Tree {
    Commands,
    Values {
        frame: usize,
        root: Root,
        path: Vec<usize>,
    },
}

/// The crate's types have no defaults.
fn filled<T: serde::de::DeserializeOwned>(fields: serde_json::Value) -> anyhow::Result<T> {
    Ok(serde_json::from_value(fields)?)
}

impl Stopped {
    pub fn new(view: StopView, revision: u64, first: u32) -> Self {
        Self {
            view,
            revision,
            trees: Vec::new(),
            first,
        }
    }

    /// The first reference for the next stop. The protocol's stay under 2³¹.
    pub fn next_reference(&self) -> u32 {
        ((self.first + self.trees.len() as u32) % (1 << 30)).max(1)
    }

    fn refer(&mut self, tree: Tree) -> u32 {
        self.trees.push(tree);
        self.first + self.trees.len() as u32 - 1
    }

    /// `first` is the number of a file's first line, and of a line's first column.
    pub fn frames(
        &self,
        (sources, link): (&mut Sources, &Link),
        first: [u32; 2],
    ) -> anyhow::Result<Vec<StackFrame>> {
        let frames = (1..).zip(&self.view.frames).map(|(id, frame): (u64, _)| {
            let source = sources.source(&frame.at, frame.is_outdated.then_some(self.revision));
            let line = Sources::line_on_disk(&frame.at, &source, link).or(frame.at.line);
            let line = line.unwrap_or(1) - 1 + first[0];
            filled(serde_json::json!({ "id": id, "name": frame.name, "source": source, "line": line, "column": first[1] }))
        });
        frames.collect()
    }

    /// With no id, it is the innermost.
    fn frame(&self, id: Option<u64>) -> anyhow::Result<usize> {
        let id = id.unwrap_or(1);
        let place = (id as usize)
            .checked_sub(1)
            .filter(|it| *it < self.view.frames.len());
        place.with_context(|| format!("there is no frame {id}"))
    }

    pub fn scopes(&mut self, id: u64) -> anyhow::Result<Vec<Scope>> {
        let frame = self.frame(Some(id))?;
        let values = |frame, root| Tree::Values {
            frame,
            root,
            path: Vec::new(),
        };
        let all = [
            ("Locals", values(frame, Root::Locals)),
            ("Upvalues", values(frame, Root::Upvalues)),
            ("Handler", values(0, Root::Handler)),
            ("Commands", Tree::Commands),
        ];
        let scopes = all.into_iter().map(|(name, tree)| {
            let reference = self.refer(tree);
            let scope = filled(serde_json::json!({ "name": name, "variablesReference": reference, "expensive": false }))?;
            let presentation_hint = (name == "Locals").then_some(ScopePresentationHint::Locals);
            Ok(Scope { presentation_hint, ..scope })
        });
        scopes.collect()
    }

    pub fn variables(&mut self, reference: u32, link: &Link) -> anyhow::Result<Vec<Variable>> {
        let place = reference.checked_sub(self.first);
        let (frame, root, path) = match place.and_then(|it| self.trees.get(it as usize)).cloned() {
            None => bail!("there is no variable with the reference {reference} at this stop"),
            Some(Tree::Values { frame, root, path }) => (frame, root, path),
            Some(Tree::Commands) => {
                let commands = (1..).zip(link.ask::<Vec<String>>(Ask::Commands)?);
                return commands
                    .map(|(at, it): (u32, _)| variable(&at.to_string(), &it, "command", 0))
                    .collect();
            }
        };
        let ask = Ask::Look {
            frame,
            root: root.clone(),
            path: path.clone(),
        };
        let parts = link.ask::<Shown>(ask)?.parts.into_iter().enumerate();
        let variables = parts.map(|(place, part)| {
            let (root, path) = (root.clone(), [&path[..], &[place]].concat());
            let reference = part
                .has_parts
                .then(|| self.refer(Tree::Values { frame, root, path }));
            variable(&part.name, &part.value, &part.kind, reference.unwrap_or(0))
        });
        variables.collect()
    }

    pub fn evaluate(
        &mut self,
        expression: String,
        frame: Option<u64>,
        link: &Link,
    ) -> anyhow::Result<EvaluateResponse> {
        let (frame, root) = (self.frame(frame)?, Root::Expression(expression));
        let shown: Shown = link.ask(Ask::Look {
            frame,
            root: root.clone(),
            path: Vec::new(),
        })?;
        let tree = Tree::Values {
            frame,
            root,
            path: Vec::new(),
        };
        Ok(EvaluateResponse {
            result: shown.value,
            ty: Some(shown.kind).filter(|it| !it.is_empty()),
            variables_reference: if shown.has_parts { self.refer(tree) } else { 0 },
            ..EvaluateResponse::default()
        })
    }
}

fn variable(name: &str, value: &str, kind: &str, reference: u32) -> anyhow::Result<Variable> {
    let kind = Some(kind).filter(|it| !it.is_empty());
    filled(
        serde_json::json!({ "name": name, "value": value, "type": kind, "variablesReference": reference }),
    )
}
