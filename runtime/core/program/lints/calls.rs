//! The names that a script passes to queries and commands, or compares with what it reads.

use super::code::Checker;
use super::fields::keys;
use super::kinds::{Definitions, Kind};
use crate::core::program::Member;
use crate::core::sandbox::outline::{Form, Usage};
use crate::core::vocabulary::{Base, Entry, EntryKind, EventId, Field};
use crate::packs::error::{Diagnostic, ErrorKind};
use crate::packs::value::{UnitId, Value};

impl<'a> Checker<'a> {
    pub fn call(&mut self, node: usize, callee: usize, args: &[usize], is_method: bool) {
        let (program, outline) = (self.script.program, self.script.outline);
        let (key, receiver) = (
            outline.key(callee).unwrap_or_default(),
            args.first().filter(|_| is_method),
        );
        // A method that none of the pack's own tables has is most likely the game's.
        let is_foreign = !self.names.own_keys.contains(key);
        self.is_guess = receiver.is_some_and(|it| self.kind(*it) == Kind::Unknown);
        let member = match (self.kind(callee), receiver.map(|it| self.kind(*it))) {
            (Kind::Member(name), _) => program.words.member(name).ok(),
            (_, Some(Kind::This(owners))) => return self.method_of_self(Some(&owners), key, args),
            (_, Some(Kind::Unknown))
                if is_foreign && outline.local_name(args[0]) == Some("self") =>
            {
                return self.method_of_self(None, key, args);
            }
            (_, Some(Kind::Unknown)) if is_foreign => {
                let found = self
                    .script
                    .member("unit", key)
                    .or(self.script.member("house", key));
                if found.is_none() {
                    let methods = program
                        .words
                        .members
                        .iter()
                        .filter(|it| it.entry.kind != EntryKind::Field);
                    let methods = methods
                        .map(|it| it.entry.member())
                        .filter(|it| it.len() > 4);
                    self.near_miss(callee, "method", key, methods);
                }
                found.filter(|it| it.entry.kind != EntryKind::Field)
            }
            _ => None,
        };
        member
            .into_iter()
            .for_each(|it| self.call_of(node, it, args, is_method));
    }

    fn call_of(&mut self, node: usize, member: &'a Member, args: &[usize], is_method: bool) {
        let (entry, outline) = (&member.entry, self.script.outline);
        let lacks_receiver = member.has_receiver
            && !is_method
            && args.first().is_none_or(|it| {
                matches!(
                    outline.value(*it),
                    Form::Text(_) | Form::Table { .. } | Form::Other
                )
            });
        if entry.kind == EntryKind::Field {
            let problem =
                Diagnostic::error(format!("`{}` is a field, and cannot be called", entry.name));
            return self.report(
                node,
                problem.help(format!("write `{}`, with no brackets", entry.name)),
            );
        } else if lacks_receiver || is_method && !member.has_receiver {
            let mark = if is_method { "dot" } else { "colon" };
            let problem =
                Diagnostic::error(format!("`{}` must be called with a {mark}", entry.member()));
            return self.report(
                node,
                problem.help(format!("call it as `{}`", member.usage())),
            );
        }
        self.left_out(node, member, args);
        let args = &args[usize::from(member.has_receiver)..];
        let (named, positional): (Vec<_>, Vec<_>) = entry.fields.iter().partition(|it| it.named);
        for (field, arg) in positional.iter().zip(args) {
            self.argument(*arg, field, entry);
        }
        if let Some(options) = args.get(positional.len()).filter(|_| !named.is_empty()) {
            self.named_arguments(*options, &named, entry);
        }
        match (
            entry.name.as_str(),
            args.first().and_then(|it| outline.text(*it)),
        ) {
            ("unit.add_bonus" | "house.add_bonus", Some(name)) => {
                self.loan(node, name, args.get(1))
            }
            ("unit.cast" | "house.cast", Some(name)) => self.cast(node, name, args.get(1)),
            ("world.type", Some(id)) => match self.script.program.types.find(id) {
                Err(problem)
                    if self.usage(node) == Usage::Opened
                        && !self.awaits_absent()
                        && !self.names.optional_types.contains(id) =>
                {
                    self.note(node, problem, Some(ErrorKind::Nil), true);
                }
                Err(_) if !self.names.has_options => {
                    self.near_miss(node, "unit type", id, &self.script.program.types.ids)
                }
                _ => {}
            },
            _ => {}
        }
    }

    /// The first argument that is required and not given.
    fn left_out(&mut self, node: usize, member: &Member, args: &[usize]) {
        let (program, outline, entry) = (self.script.program, self.script.outline, &member.entry);
        let may_be_many =
            |it: &usize| matches!(outline.nodes[*it].form, Form::Call { .. } | Form::Rest);
        if args.last().is_some_and(may_be_many) {
            return;
        }
        let args = &args[usize::from(member.has_receiver)..];
        let has_options = args.len() > entry.fields.iter().filter(|it| !it.named).count();
        let rest = entry.fields.iter().filter(|it| !it.named).skip(args.len());
        let mut rest = rest.chain(entry.fields.iter().filter(|it| it.named && !has_options));
        if let Some(problem) =
            rest.find_map(|it| program.conform(&Value::Nil, it, &entry.name, None).err())
        {
            self.report(
                node,
                problem.or_help(|| format!("call it as `{}`", member.usage())),
            );
        }
    }

    fn named_arguments(&mut self, table: usize, fields: &[&Field], entry: &Entry) {
        for (key, value) in self.script.outline.entries(table) {
            match fields.iter().find(|it| it.name == *key) {
                Some(field) => self.argument(*value, field, entry),
                None => self.one_of(*value, "key", key, fields.iter().map(|it| &it.name)),
            }
        }
    }

    fn loan(&mut self, node: usize, name: &str, with: Option<&usize>) {
        let program = self.script.program;
        let Ok(index) = program.definition(name, Some(self.script.pack)) else {
            return;
        };
        let definition = &program.definitions[index];
        (definition.must_be_bonus("lent").err().into_iter()).for_each(|it| self.report(node, it));
        for (key, value) in with.map_or(&[][..], |it| self.script.outline.entries(*it)) {
            if definition.params.get(key).is_nil() {
                self.report(*value, definition.unknown_param(key));
            }
        }
    }

    fn cast(&mut self, node: usize, name: &str, target: Option<&usize>) {
        let (program, outline) = (self.script.program, self.script.outline);
        let Ok(index) = program.definition(name, Some(self.script.pack)) else {
            return;
        };
        let (definition, any_unit) = (&program.definitions[index], Value::Unit(UnitId(0)));
        let checked = match target.map(|it| (self.kind(*it), outline.value(*it))) {
            None => definition.check_target(&Value::Nil),
            Some((Kind::Handle("unit"), _)) => definition.check_target(&any_unit),
            Some((_, Form::Table { .. })) => definition.check_target(&Value::List(Vec::new())),
            Some(_) => definition.must_cast().map(drop),
        };
        checked
            .err()
            .into_iter()
            .for_each(|it| self.report(node, it));
    }

    /// Checks what is written out of a value that is handed to the game.
    pub fn argument(&mut self, node: usize, field: &Field, entry: &Entry) {
        let (program, outline) = (self.script.program, self.script.outline);
        match field.shape.base {
            Base::Filter => return self.filter(node),
            Base::Any | Base::Table | Base::Set => return,
            _ => {}
        }
        for (node, text) in outline.texts(node) {
            let value = if field.shape.list {
                Value::List(vec![text.into()])
            } else {
                text.into()
            };
            match program.conform(&value, field, &entry.name, Some(self.script.pack)) {
                Err(problem) => self.missing(node, text, problem),
                Ok(_) if field.shape.base == Base::Status => self.status(node, text),
                Ok(_) if entry.builtin && field.name == "tag" => {
                    self.near_miss_in(node, "tag", text, &self.lexicon.bonus_tags)
                }
                // The host would ignore the command, and the handler go on.
                Ok(_) => self.never_equal(node, &field.name, &text.to_lowercase(), &field.one_of),
            }
        }
    }

    fn status(&mut self, node: usize, name: &str) {
        let (standard, lexicon) = (self.script.program.words.statuses.iter(), self.lexicon);
        if lexicon.statuses.contains(name) && !lexicon.strings.contains(name) {
            return;
        }
        let added = (!lexicon.strings.contains(name)).then_some(&lexicon.statuses);
        let known = (standard.map(|it| &**it)).chain(added.into_iter().flatten().copied());
        self.near_miss(node, "status", name, known);
    }

    fn filter(&mut self, table: usize) {
        let (types, outline) = (&self.script.program.types, self.script.outline);
        for (key, value) in outline.entries(table) {
            self.one_of(*value, "key", key, crate::core::catalogue::FILTER_KEYS);
            for (node, text) in outline.texts(*value) {
                match key.as_str() {
                    "type" => (types.find(text).err().into_iter())
                        .for_each(|it| self.missing(node, text, it)),
                    "kind" => (types.check_kind(text).err().into_iter())
                        .for_each(|it| self.missing(node, text, it)),
                    "tag" => self.near_miss_in(node, "tag", text, &self.lexicon.tags),
                    "side" => self.one_of(node, "side", text, crate::core::catalogue::SIDES),
                    _ => {}
                }
            }
        }
    }

    /// With no `owners`, it may be any definition's.
    fn method_of_self(&mut self, owners: Option<&Definitions>, method: &str, args: &[usize]) {
        let (program, outline) = (self.script.program, self.script.outline);
        let name = args.get(if method == "after" { 2 } else { 1 });
        for (node, name) in name.into_iter().flat_map(|it| outline.texts(*it)) {
            if matches!(method, "after" | "cancel") {
                self.timer(node, owners, name);
            }
            let event = (method == "emit").then(|| program.own_event(name, Some(self.script.pack)));
            match event {
                Some(Err(problem)) => self.missing(node, name, problem),
                Some(Ok(event)) if args.len() > 2 => {
                    self.named_arguments(
                        args[2],
                        &Vec::from_iter(&event.entry.fields),
                        &event.entry,
                    );
                }
                _ => {}
            }
        }
    }

    fn timer(&mut self, node: usize, owners: Option<&Definitions>, name: &str) {
        let definitions = &self.script.program.definitions;
        let own = owners.into_iter().flat_map(|it| it.iter());
        let own = own.flat_map(|it| &definitions[*it].timers).map(|it| &*it.0);
        // Of several definitions, the one that has a timer by nearly that name.
        let nearest = match owners {
            Some(_) if own.clone().any(|it| it == name) => return,
            Some(_) => Diagnostic::unknown("timer", name, own),
            None if self.lexicon.timers.contains(name) => return,
            None => Diagnostic::unknown("timer", name, &self.lexicon.timers),
        };
        let first = owners.and_then(|it| it.first()).unwrap_or(&0);
        let first = (definitions.get(*first).filter(|_| nearest.help.is_none()))
            .and_then(|it| it.timer(name).err());
        self.report(node, first.unwrap_or(nearest));
    }

    /// What a `stats` function returns.
    pub fn stats(&mut self, returned: usize) {
        let (program, outline) = (self.script.program, self.script.outline);
        for (stat, modifier) in outline.entries_of_any(returned) {
            if let (Err(problem), false) = (
                program.words.stat(stat),
                program.words.vocabulary.withholds(stat),
            ) {
                self.missing(*modifier, stat, problem);
            }
            for (key, value) in outline.entries(*modifier) {
                self.one_of(*value, "key", key, crate::core::program::modifiers::KEYS);
            }
        }
    }

    /// A command gives nothing, since it is carried out later.
    pub fn result(&mut self, node: usize) {
        let (Kind::Nothing(command), usage) = (self.kind(node), self.usage(node)) else {
            return;
        };
        let is_call = matches!(self.script.outline.nodes[node].form, Form::Call { .. });
        let help = match self
            .script
            .program
            .words
            .member(command)
            .is_ok_and(|it| it.entry.spawns)
        {
            true => {
                "the unit is made after the handler returns: a rule hears `unit_created`, with this one's name as the `cause`"
            }
            false => "a command takes effect after the handler returns",
        };
        let problem =
            Diagnostic::error(format!("`{command}` is a command, and gives nothing")).help(help);
        match usage {
            Usage::Opened => self.note(node, problem, Some(ErrorKind::Nil), true),
            Usage::Read if is_call => self.warn(node, problem),
            _ => {}
        }
    }

    /// `read == "written"`.
    pub fn comparison(&mut self, read: usize, written: usize) {
        let (program, Some(text)) = (self.script.program, self.script.outline.text(written)) else {
            return;
        };
        let types = &program.types;
        match self.kind(read) {
            Kind::Handle(owner) => {
                let key = if owner == "type" { "id" } else { "name" };
                let problem = Diagnostic::warning(format!("a {owner} is never equal to a string"));
                self.warn(written, problem.help(format!("compare its `{key}`")));
            }
            Kind::Member("type.id" | "type.kind") if self.awaits_absent() => {}
            Kind::Member("type.id") if self.names.has_options && types.index(text).is_none() => {}
            Kind::Member("type.id")
                if types.index(text).is_some_and(|it| *types.ids[it] == *text) => {}
            Kind::Member("type.id") => self.never_equal(written, "unit type", text, &types.ids),
            Kind::Member("type.kind") => {
                (types.check_kind(text).err().into_iter()).for_each(|it| self.warn(written, it))
            }
            Kind::Member("type.armor") => {
                self.near_miss_in(written, "armour", text, &self.lexicon.armors)
            }
            Kind::Member("house.faction") => {
                self.near_miss(written, "faction", text, &program.factions)
            }
            Kind::Member("cause") => self.full_name(written, "`cause`", text, &program.causes),
            Kind::Member("unit.casting" | "house.casting") => {
                self.full_name(written, "cast's `name`", text, &[])
            }
            Kind::Member(name) => {
                let entry = program.words.member(name).ok().map(|it| &it.entry);
                (entry.into_iter())
                    .for_each(|it| self.never_equal(written, it.member(), text, &it.one_of));
            }
            Kind::Text(field)
                if std::ptr::eq(field, &program.events[EventId::CAST.0].entry.fields[2]) =>
            {
                self.full_name(written, "cast's `name`", text, &[])
            }
            Kind::Text(field) if field.shape.base == Base::Status => self.status(written, text),
            Kind::Text(field) => match field.data.as_ref().map(|it| program.data.get(it)) {
                Some(Value::Table(table)) if table.get(text).is_nil() => {
                    self.near_miss(written, &field.name, text, keys(table))
                }
                Some(_) => {}
                None => self.never_equal(written, &field.name, text, &field.one_of),
            },
            _ => {}
        }
    }

    fn never_equal<T: AsRef<str>>(&mut self, node: usize, what: &str, text: &str, known: &[T]) {
        if !known.is_empty() && known.iter().all(|it| it.as_ref() != text) {
            self.warn(node, Diagnostic::unknown(what, text, known));
        }
    }

    /// Text that is compared with a definition's full name, or with one of `others`.
    fn full_name(&mut self, node: usize, what: &str, text: &str, others: &[String]) {
        let program = self.script.program;
        if program.by_name.contains_key(text) {
            return;
        }
        let full = program.full_name(text, self.script.pack);
        if full != text
            && program.by_name.contains_key(&full)
            && !others.iter().any(|it| it == text)
        {
            let problem =
                Diagnostic::warning(format!("a {what} is a full name, and never `{text}`"));
            return self.warn(
                node,
                problem.help(format!("write `\"{full}\"`, or `self.name`")),
            );
        }
        self.near_miss(
            node,
            &what.replace('`', ""),
            text,
            program.by_name.keys().chain(others),
        );
    }
}
