//! Follows a definition's handlers into each function that they call and that is written out, into
//! modules too, with the kinds of that call's arguments. It finds the host's words that are used,
//! and the functions that are certain to run.

use std::collections::{BTreeMap, BTreeSet};

use super::code::Names;
use super::kinds::{Kind, Script, only};
use crate::core::program::{Compiled, Definition, Handler};
use crate::core::sandbox::outline::{Form, Outline, Usage};
use crate::core::vocabulary::{Entry, EntryKind};
use crate::packs::error::Location;

/// How many different calls of one function are followed, for one definition.
const MOST_CALLS: usize = 8;
/// How many tables and modules deep a function is looked for.
const MOST_STEPS: usize = 8;

/// A node of a file.
type Place = (usize, usize);

/// A function that may run.
#[derive(Clone, PartialEq)]
struct Visit<'a> {
    function: Place,
    /// `None` if it is only handed to another function, which calls it with who knows what.
    args: Option<Vec<Kind<'a>>>,
    is_protected: bool,
    /// Whether it runs each time that the handler does.
    is_certain: bool,
}

/// The functions that run each time that some handler does: a pack, a file and a node.
pub(super) type Certain = BTreeSet<(usize, String, usize)>;

/// One use of a word.
pub(super) struct Mention {
    pub name: String,
    /// `None` for an event's field that is not passed, and for a word of another game in `std`.
    pub kind: Option<EntryKind>,
    pub is_offered: bool,
    pub at: Location,
    /// Whether the handler cannot run without coming to it.
    pub is_certain: bool,
    is_protected: bool,
}

struct File<'a> {
    pack: usize,
    path: &'a str,
    outline: &'a Outline,
    /// What is assigned to each key of a table; `None` where that is not just one thing.
    assigned: BTreeMap<(usize, &'a str), Option<usize>>,
    /// Made when the walk first comes here.
    script: Option<Script<'a>>,
}

struct Walk<'a> {
    program: &'a Compiled,
    /// By pack.
    names: &'a [Names<'a>],
    /// In the order of their packs, then of their paths.
    files: Vec<File<'a>>,
    /// The keys under which any script keeps what may be a function.
    own_methods: BTreeSet<&'a str>,
    certain: Certain,
}

/// Gives `found` each `wanted` definition with the surest use of each word in its functions. A word
/// that it tries under `pcall` is one that it can do without.
pub(super) fn for_each(
    program: &Compiled,
    wanted: fn(&Definition) -> bool,
    mut found: impl FnMut(&Definition, Vec<Mention>),
) -> Certain {
    let outlines = program.outlines();
    let mut names = Vec::from_iter(outlines.iter().map(|_| Names::default()));
    let (mut files, mut own_methods) = (Vec::new(), BTreeSet::new());
    for (pack, own) in outlines.iter().enumerate() {
        for (path, outline) in own {
            names[pack].learn_own(outline);
            files.push(File::new(pack, path, outline, &mut own_methods));
        }
    }
    let mut walk = Walk {
        program,
        names: &names,
        files,
        own_methods,
        certain: Certain::new(),
    };
    for (index, definition) in (program.definitions.iter().enumerate()).filter(|it| wanted(it.1)) {
        let mut mentions = walk.definition(index);
        let tried = mentions.iter().filter(|it| it.is_protected);
        let mut seen: BTreeSet<_> = tried.map(|it| it.name.clone()).collect();
        mentions.retain(|it| seen.insert(it.name.clone()));
        found(definition, mentions);
    }
    walk.certain
}

impl<'a> File<'a> {
    fn new(
        pack: usize,
        path: &'a str,
        outline: &'a Outline,
        own_methods: &mut BTreeSet<&'a str>,
    ) -> Self {
        let mut assigned = BTreeMap::new();
        let mut assign = |table: usize, key: &'a str, value: Option<usize>| {
            (assigned.entry((table, key)).and_modify(|it| *it = None)).or_insert(value);
            if !matches!(
                value.map(|it| outline.value(it)),
                Some(Form::Other | Form::Text(_))
            ) {
                own_methods.insert(key);
            }
        };
        for (at, node) in outline.nodes.iter().enumerate() {
            match (&node.form, node.usage) {
                (Form::Table { named, .. }, _) => named
                    .iter()
                    .for_each(|(key, value)| assign(at, key, Some(*value))),
                (Form::Index { of, key: Some(key) }, Usage::Set(value)) => {
                    assign(outline.source_of(*of), key, value)
                }
                _ => {}
            }
        }
        Self {
            pack,
            path,
            outline,
            assigned,
            script: None,
        }
    }
}

impl<'a> Walk<'a> {
    fn script(&mut self, file: usize) -> &mut Script<'a> {
        let it = &mut self.files[file];
        let replaced = &self.names[it.pack].set_globals;
        let new = || Script::new(self.program, it.pack, it.path, it.outline, replaced);
        it.script.get_or_insert_with(new)
    }

    fn file(&self, pack: &str, path: &str) -> Option<usize> {
        let wanted = (self.program.packs.place(pack)?, path);
        (self
            .files
            .binary_search_by_key(&wanted, |it| (it.pack, it.path)))
        .ok()
    }

    fn definition(&mut self, index: usize) -> Vec<Mention> {
        let handlers = self.program.definitions[index].handlers();
        let mut visits: Vec<_> = handlers.flat_map(|it| self.starts(index, it)).collect();
        let (mut mentions, mut seen) = (Vec::new(), BTreeMap::<Place, Vec<Visit>>::new());
        while let Some(visit) = visits.pop() {
            let earlier = seen.entry(visit.function).or_default();
            if earlier.len() < MOST_CALLS && !earlier.contains(&visit) {
                earlier.push(visit.clone());
                self.visit(visit, &mut visits, &mut mentions);
            }
        }
        mentions.sort_by_key(|it| (!it.is_certain, it.at.line));
        mentions
    }

    /// The functions on a handler's line that are known to belong to this definition.
    fn starts(&mut self, definition: usize, handler: &Handler) -> Vec<Visit<'a>> {
        let at = &handler.location;
        let Some(file) = self.file(&at.pack, &at.file) else {
            return Vec::new();
        };
        let script = self.script(file);
        let on_line = script.outline.begun_on(at.line.unwrap_or(0)).iter();
        let roles = on_line.filter_map(|node| script.roles.0.get_key_value(node));
        let visits = roles.filter_map(|(node, role)| match &role.parameters {
            [Some(Kind::This(owners)), Some(second)] if owners.contains(&definition) => {
                Some(Visit {
                    function: (file, *node),
                    args: Some(vec![Kind::This(only(definition)), second.clone()]),
                    is_protected: false,
                    is_certain: true,
                })
            }
            _ => None,
        });
        visits.collect()
    }

    fn visit(
        &mut self,
        visit: Visit<'a>,
        visits: &mut Vec<Visit<'a>>,
        mentions: &mut Vec<Mention>,
    ) {
        let (file, function) = visit.function;
        let (program, outline) = (self.program, self.files[file].outline);
        let Form::Function {
            start,
            parameters,
            returns,
        } = &outline.nodes[function].form
        else {
            return;
        };
        let passed = visit.args.iter().flat_map(|args| {
            let args = args.iter().cloned().chain(std::iter::repeat(Kind::Unknown));
            parameters.iter().copied().zip(args)
        });
        let kinds = self.script(file).in_call(*start..function, passed);
        let Some(script) = &self.files[file].script else {
            return;
        };
        let kind = |node: usize| &kinds[node - start];
        let is_protected = |node: usize| visit.is_protected || script.is_protected[node];
        let is_certain = |node| visit.is_certain && outline.always_run_by(node) == Some(function);
        if visit.is_certain {
            (self.certain).insert((script.pack, script.file.to_owned(), function));
        }
        let pack = program.pack(script.pack).name();
        let mention_of =
            |node: usize, name: String, word: Option<&Entry>, is_known: bool| Mention {
                name,
                kind: word.map(|it| it.kind),
                is_offered: word.is_some_and(|it| it.id.is_some()),
                at: Location::new(pack, script.file, outline.nodes[node].line),
                is_protected: is_protected(node),
                is_certain: is_known && is_certain(node),
            };
        let mention = |node: usize, word: Option<&Entry>, is_known: bool| {
            word.map(|it| mention_of(node, it.name.clone(), word, is_known))
        };
        for node in *start..function {
            match &outline.nodes[node].form {
                Form::Index { of, key: Some(key) } => {
                    if let Kind::Handle(owner) = kind(*of) {
                        let word = self.member(owner, key);
                        mentions.extend(mention(node, word, true));
                        // In any other pack it is a slip, which has a lint of its own.
                        if pack == "std" && word.is_none() && script.member(owner, key).is_none() {
                            mentions.push(mention_of(node, format!("{owner}.{key}"), None, true));
                        }
                    }
                    if let (Kind::Event(events), Usage::Opened | Usage::Set(_)) =
                        (kind(*of), outline.nodes[node].usage)
                        && let Some(event) = script.withholds(events, key)
                    {
                        mentions.push(mention_of(node, format!("{event}.{key}"), None, true));
                    }
                }
                Form::Call {
                    callee,
                    args,
                    is_method,
                } => {
                    let key = outline.key(*callee).unwrap_or_default();
                    // A method that no script's own table has is most likely the game's.
                    let is_foreign = *is_method
                        && *kind(args[0]) == Kind::Unknown
                        && !self.own_methods.contains(key);
                    let methods = ["unit", "house"].map(|owner| {
                        self.member(owner, key)
                            .filter(|it| it.kind != EntryKind::Field)
                    });
                    let method = methods[0].xor(methods[1]).filter(|_| is_foreign);
                    mentions.extend(mention(node, method, false));
                    let named = match key {
                        _ if !is_foreign && !matches!(kind(*callee), Kind::Member(_)) => None,
                        "stat" => Some(EntryKind::Stat),
                        "add_status" => Some(EntryKind::Status),
                        _ => None,
                    };
                    for (named, arg) in named.into_iter().zip(args.get(1)) {
                        for (text, name) in outline.texts(*arg) {
                            let is_known = !is_foreign && !script.may_be_replaced[text];
                            mentions.extend(mention(node, self.word(named, name), is_known));
                        }
                    }

                    let (called, passed, is_try) = match outline.global_call(node) {
                        Some(
                            ("pcall", [called, passed @ ..]) | ("xpcall", [called, _, passed @ ..]),
                        ) => (*called, passed, true),
                        _ => (*callee, &args[..], false),
                    };
                    let given = Some(passed.iter().map(|it| kind(*it).clone()).collect());
                    let handed = passed.iter().map(|it| (*it, None));
                    for (function, args) in handed.chain([(called, given)]) {
                        let function = self.resolve((file, function), MOST_STEPS);
                        let is_protected = is_try || is_protected(node);
                        visits.extend(function.map(|function| Visit {
                            function,
                            is_certain: is_certain(node) && args.is_some() && !is_try,
                            args,
                            is_protected,
                        }));
                    }
                }
                _ => {}
            }
        }
        if (script.roles.0.get(&function)).is_some_and(|it| it.gives_stats) {
            for (name, value) in returns.iter().flat_map(|it| outline.entries_of_any(*it)) {
                let stat = self.word(EntryKind::Stat, name);
                mentions.extend(mention(*value, stat, !script.may_be_replaced[*value]));
            }
        }
    }

    fn word(&self, kind: EntryKind, name: &str) -> Option<&'a Entry> {
        (self.program.words.vocabulary.host_words()).find(|it| it.kind == kind && it.name == name)
    }

    fn member(&self, owner: &str, key: &str) -> Option<&'a Entry> {
        let mut words = self.program.words.vocabulary.host_words();
        words.find(|it| it.name.ends_with(key) && (it.owner(), it.member()) == (owner, key))
    }

    /// Where the value of a node is written out, through locals, tables and `require`.
    fn resolve(&self, (file, node): Place, steps: usize) -> Option<Place> {
        let (File { pack, outline, .. }, steps) = (&self.files[file], steps.checked_sub(1)?);
        let node = outline.source_of(node);
        let next = match (&outline.nodes[node].form, outline.global_call(node)) {
            (Form::Function { .. } | Form::Table { .. }, _) => return Some((file, node)),
            (Form::Index { of, key }, _) => {
                let (file, table) = self.resolve((file, *of), steps)?;
                (
                    file,
                    (*self.files[file].assigned.get(&(table, key.as_deref()?))?)?,
                )
            }
            (_, Some(("require", [name]))) => {
                let from = self.program.pack(*pack);
                let (pack, path) = self.program.packs.module(from, outline.text(*name)?).ok()?;
                let file = self.file(pack.name(), &path)?;
                let [returned] = self.files[file].outline.returns[..] else {
                    return None;
                };
                (file, returned)
            }
            _ => return None,
        };
        self.resolve(next, steps)
    }
}
