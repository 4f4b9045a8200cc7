//! Which functions of a script are handlers, and of what.

use std::collections::BTreeMap;

use super::kinds::{Kind, only};
use crate::core::program::{Compiled, Every, Handler, Stats, events};
use crate::core::sandbox::outline::{Form, Outline};
use crate::core::vocabulary::EventId;

/// What one function is called for. It may serve several definitions or events.
#[derive(Default)]
pub(super) struct Role<'a> {
    /// What it is passed.
    pub parameters: [Option<Kind<'a>>; 2],
    pub is_handler: bool,
    pub gives_stats: bool,
    pub is_of_cast: bool,
}

/// By node.
#[derive(Default)]
pub(super) struct Roles<'a>(pub BTreeMap<usize, Role<'a>>);

/// What a cast's `run` is passed.
fn cast() -> Kind<'static> {
    Kind::Event([(EventId::CAST.0, true)].into())
}

impl<'a> Roles<'a> {
    pub fn find(program: &Compiled, pack: usize, file: &str, outline: &Outline) -> Self {
        let mut roles = Self::default();
        for node in 0..outline.nodes.len() {
            match outline.global_call(node) {
                Some(("bonus" | "rule" | "override", [name, table])) => {
                    let index = outline
                        .text(*name)
                        .and_then(|it| program.by_name.get(&program.full_name(it, pack)));
                    (index.into_iter())
                        .for_each(|it| roles.written_out(program, pack, *it, outline, *table));
                }
                Some(("ranks", [function])) => {
                    roles.add(
                        outline.source_of(*function),
                        [Kind::Handle("type"), Kind::Unknown],
                    );
                }
                _ => {}
            }
        }
        roles.by_line(program, (program.pack(pack).name(), file), outline);
        roles
    }

    fn add(&mut self, node: usize, parameters: [Kind<'a>; 2]) -> &mut Role<'a> {
        let role = self.0.entry(node).or_default();
        for (known, new) in role.parameters.iter_mut().zip(parameters) {
            *known = Some(known.take().map_or(new.clone(), |it| it.or(&new)));
        }
        role
    }

    fn add_handler(&mut self, node: usize, definition: usize, key: &str, second: Kind<'a>) {
        let second = if key == "progress" {
            Kind::Handle("unit")
        } else {
            second
        };
        let role = self.add(node, [Kind::This(only(definition)), second]);
        role.is_handler = true;
        role.gives_stats |= key == "stats";
        role.is_of_cast |= key == "cast";
    }

    /// The functions in a definition's table.
    fn written_out(
        &mut self,
        program: &Compiled,
        pack: usize,
        index: usize,
        outline: &Outline,
        table: usize,
    ) {
        for (key, value) in outline.entries(table) {
            if matches!(key.as_str(), "tick" | "stats" | "every" | "progress") {
                self.add_handler(outline.source_of(*value), index, key, Kind::Unknown);
            }
            for (name, function) in outline.entries(*value) {
                let second = match key.as_str() {
                    "on" | "before" => {
                        events::heard_as(program, name, pack, program.definitions[index].home)
                            .map_or(Kind::Unknown, |(event, _)| {
                                Kind::Event([(event, key == "before")].into())
                            })
                    }
                    "timers" => Kind::Unknown,
                    "cast" if name == "run" || name == "tick" => cast(),
                    "cast" if name == "auto" => Kind::Unknown,
                    "cast" => continue,
                    _ => break,
                };
                self.add_handler(outline.source_of(*function), index, key, second);
            }
        }
    }

    /// A definition that was put together at load is known only by the lines of its functions.
    fn by_line(&mut self, program: &Compiled, file: (&str, &str), outline: &Outline) {
        let mut alone_on_line = BTreeMap::new();
        for (at, node) in outline.nodes.iter().enumerate() {
            if matches!(node.form, Form::Function { .. }) {
                (alone_on_line.entry(node.line).and_modify(|it| *it = None)).or_insert(Some(at));
            }
        }
        for index in program.residents(file.0, file.1) {
            let definition = &program.definitions[index];
            let mut add = |handler: &Handler, key: &str, second: Kind<'a>| {
                let at = &handler.location;
                if (&*at.pack, &*at.file) == file
                    && let Some(Some(node)) = at.line.and_then(|line| alone_on_line.get(&line))
                {
                    self.add_handler(*node, index, key, second);
                }
            };
            for heard in &definition.event_handlers {
                add(
                    &heard.handler,
                    "on",
                    Kind::Event([(heard.event, heard.before)].into()),
                );
            }
            for handler in definition
                .timers
                .iter()
                .map(|it| &it.1)
                .chain(&definition.tick)
            {
                add(handler, "tick", Kind::Unknown);
            }
            if let Some(own) = &definition.cast {
                (own.run.iter().chain(&own.tick)).for_each(|it| add(it, "cast", cast()));
                own.auto
                    .iter()
                    .for_each(|it| add(it, "cast", Kind::Unknown));
            }
            (definition.progress.iter()).for_each(|it| add(it, "progress", Kind::Unknown));
            if let Stats::Function(handler) = &definition.stats {
                add(handler, "stats", Kind::Unknown);
            }
            if let Some(Every::Function(handler)) = &definition.every {
                add(handler, "every", Kind::Unknown);
            }
        }
    }
}
