//! The names that the whole program has, gathered once for all its scripts.

use std::collections::BTreeSet;

use crate::core::program::Compiled;
use crate::core::sandbox::outline::{Form, Outline};

#[derive(Default)]
pub(super) struct Lexicon<'a> {
    /// Every string that is not merely the name of a status that is looked for.
    pub strings: BTreeSet<&'a str>,
    /// The statuses that any pack adds.
    pub statuses: BTreeSet<&'a str>,
    /// The timers of any definition.
    pub timers: BTreeSet<&'a str>,
    pub tags: BTreeSet<&'a str>,
    pub bonus_tags: BTreeSet<&'a str>,
    pub armors: BTreeSet<&'a str>,
    pub props: BTreeSet<String>,
}

impl<'a> Lexicon<'a> {
    pub fn of(program: &'a Compiled) -> Self {
        let (types, definitions) = (|| program.types.all.iter(), program.definitions.iter());
        let props = types().flat_map(|it| it.props.iter());
        let mut lexicon = Self {
            timers: (definitions.flat_map(|it| &it.timers).map(|it| &*it.0)).collect(),
            statuses: (program
                .definitions
                .iter()
                .flat_map(|it| &it.statuses)
                .map(|it| &**it))
            .collect(),
            bonus_tags: (program
                .definitions
                .iter()
                .flat_map(|it| &it.tags)
                .map(|it| &**it))
            .collect(),
            tags: types().flat_map(|it| &it.tags).map(|it| &**it).collect(),
            armors: types().map(|it| &*it.armor).collect(),
            props: props.map(|(key, _)| key.to_string()).collect(),
            ..Self::default()
        };
        (program.outlines().iter().flatten()).for_each(|(_, it)| lexicon.learn_strings(it));
        lexicon
    }

    fn learn_strings(&mut self, outline: &'a Outline) {
        let mut looked_for = BTreeSet::<usize>::new();
        for node in &outline.nodes {
            match &node.form {
                Form::Comparison(a, b) => looked_for.extend([a, b]),
                Form::Call { callee, args, .. } => match (outline.key(*callee), args.get(1)) {
                    (Some("has_status" | "remove_status"), Some(name)) => {
                        _ = looked_for.insert(*name)
                    }
                    (Some("add_status"), Some(name)) => {
                        self.statuses.extend(outline.texts(*name).map(|it| it.1))
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        for (at, node) in outline.nodes.iter().enumerate() {
            if let (Form::Text(text), false) = (&node.form, looked_for.contains(&at)) {
                self.strings.insert(text);
            }
        }
    }
}
