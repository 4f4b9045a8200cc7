//! Checks that packs fit together, and puts them in load order: dependencies first, ties by name.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::resolve::InUse;
use super::{Pack, STD, only_warnings};
use crate::packs::error::{Diagnostic, Error, ErrorKind};

/// For each pack's key, the keys of the packs that it loads after.
type Graph<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

pub(super) fn arrange(in_use: &InUse, mut problems: Vec<Diagnostic>) -> Result<Vec<Pack>, Error> {
    let required = graph(in_use, false);
    check_versions(in_use, &mut problems);
    check_conflicts(in_use, &mut problems);
    check_cycles(in_use, &required, &mut problems);
    only_warnings(problems)?;

    // An optional dependency that would close a cycle has no say in the order.
    let wanted = graph(in_use, true);
    let reach: BTreeMap<_, _> = wanted
        .keys()
        .map(|key| (*key, reach(&wanted, key)))
        .collect();
    let mut waiting = wanted.clone();
    for (key, others) in &mut waiting {
        others.retain(|other| required[key].contains(other) || !reach[other].contains_key(key));
    }
    let mut order = Vec::new();
    while let Some((&next, _)) = waiting.iter().find(|(_, others)| others.is_empty()) {
        waiting.remove(next);
        for others in waiting.values_mut() {
            others.remove(next);
        }
        order.push(next);
    }
    let with_dependencies = |key: &&str| {
        let others = order
            .iter()
            .filter(|it| *it != key && reach[key].contains_key(*it));
        Pack {
            dependencies: others.map(|it| in_use[*it].0.name().to_owned()).collect(),
            ..in_use[*key].0.clone()
        }
    };
    Ok(order.iter().map(with_dependencies).collect())
}

fn graph(in_use: &InUse, with_optional: bool) -> Graph<'_> {
    let mut graph = Graph::new();
    for (key, (pack, _)) in in_use {
        let named = pack.manifest().dependencies.iter();
        let named = named
            .filter(|it| with_optional || !it.optional)
            .map(|it| it.key.as_str());
        let others = named.chain((key != STD).then_some(STD));
        graph.insert(key, others.filter(|it| in_use.contains_key(*it)).collect());
    }
    graph
}

/// Each pack that `start` leads to, with the one before it on a shortest way there.
fn reach<'a>(graph: &Graph<'a>, start: &'a str) -> BTreeMap<&'a str, &'a str> {
    let mut reached = BTreeMap::new();
    let mut queue = VecDeque::from([start]);
    while let Some(key) = queue.pop_front() {
        for &other in &graph[key] {
            reached.entry(other).or_insert_with(|| {
                queue.push_back(other);
                key
            });
        }
    }
    reached
}

fn check_versions(in_use: &InUse, problems: &mut Vec<Diagnostic>) {
    for (pack, chain) in in_use.values() {
        for wanted in &pack.manifest().dependencies {
            if let Some((found, _)) = in_use.get(&wanted.key)
                && !wanted.accepts(&found.manifest().version)
            {
                let (name, range, version) = (found.name(), &wanted.range_text, found.version());
                let message = format!(
                    "wrong version of `{name}`: {chain} -> {name} needs {range}, and found {version}"
                );
                let place = found.whereabouts();
                let advice = match wanted.covers(&found.manifest().version) {
                    true => {
                        format!("a range takes a pre-release only by name, as in \"{version}\"")
                    }
                    false => "use a version that fits, or change the range".to_owned(),
                };
                let help = format!("the one found is {place}; {advice}");
                let problem = Diagnostic::error(message).of_kind(ErrorKind::Dependency);
                problems.push(wanted.blame(problem.under(name).help(help)));
            }
        }
    }
}

fn check_conflicts(in_use: &InUse, problems: &mut Vec<Diagnostic>) {
    for (pack, chain) in in_use.values() {
        for unwanted in &pack.manifest().conflicts {
            if let Some((other, other_chain)) = in_use.get(&unwanted.key)
                && unwanted.covers(&other.manifest().version)
            {
                let (name, version) = (other.name(), other.version());
                let message = format!("`{}` conflicts with `{name}` {version}", pack.name());
                let help =
                    format!("they cannot load together; leave out either {chain} or {other_chain}");
                problems.push(unwanted.blame(Diagnostic::error(message).help(help)));
            }
        }
    }
}

fn check_cycles(in_use: &InUse, graph: &Graph<'_>, problems: &mut Vec<Diagnostic>) {
    let mut reported = BTreeSet::new();
    for &start in graph.keys() {
        let before = reach(graph, start);
        if !before.contains_key(start) || reported.contains(start) {
            continue;
        }
        let mut cycle = vec![start, before[start]];
        while let Some(&last) = cycle.last().filter(|last| **last != start) {
            cycle.push(before[last]);
        }
        cycle.reverse();
        let error = Diagnostic::error(format!("dependency cycle: {}", cycle.join(" -> ")))
            .help("remove one of these dependencies, or mark it `optional = true`");
        let mut lines = in_use[start].0.manifest().dependencies.iter();
        problems.push(match lines.find(|it| it.key == cycle[1]) {
            Some(line) => line.blame(error),
            None => error,
        });
        reported.extend(cycle);
    }
}
