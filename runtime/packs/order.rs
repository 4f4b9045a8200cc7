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
    let mut binding = wanted.clone();
    if sorted(&wanted).len() < wanted.len() {
        for (key, others) in &mut binding {
            others.retain(|it| required[key].contains(it) || !reach(&wanted, it).contains_key(key));
        }
    }
    let order = sorted(&binding);
    let places: BTreeMap<_, usize> = order.iter().zip(0..).collect();
    let direct = order
        .iter()
        .map(|key| Vec::from_iter(wanted[key].iter().map(|it| places[it])));
    let direct = Vec::from_iter(direct);
    let packs = Vec::from_iter(order.iter().map(|key| &in_use[*key].0));
    let with_dependencies = |place: usize| Pack {
        dependencies: (needed(&direct, place).map(|it| packs[it].name().to_owned())).collect(),
        ..packs[place].clone()
    };
    Ok((0..packs.len()).map(with_dependencies).collect())
}

/// Each pack after those that it waits for, ties by name. One that waits for a cycle is left out.
fn sorted<'a>(graph: &Graph<'a>) -> Vec<&'a str> {
    let mut followers = BTreeMap::<_, Vec<_>>::new();
    for (&key, others) in graph {
        (others.iter()).for_each(|it| followers.entry(*it).or_default().push(key));
    }
    let mut awaited = BTreeMap::from_iter(graph.iter().map(|(key, others)| (*key, others.len())));
    let mut ready = BTreeSet::from_iter(graph.keys().copied().filter(|it| awaited[it] == 0));
    let mut order = Vec::new();
    while let Some(next) = ready.pop_first() {
        order.push(next);
        for follower in followers.remove(next).unwrap_or_default() {
            let left = awaited.entry(follower).or_default();
            *left -= 1;
            ready.extend((*left == 0).then_some(follower));
        }
    }
    order
}

/// The places, in order, of the other packs that the one at `start` leads to.
fn needed(direct: &[Vec<usize>], start: usize) -> impl Iterator<Item = usize> + use<> {
    let (mut is_needed, mut waiting) = (vec![false; direct.len()], vec![start]);
    let mut found = Vec::new();
    while let Some(place) = waiting.pop() {
        if !std::mem::replace(&mut is_needed[place], true) {
            found.extend((place != start).then_some(place));
            waiting.extend(&direct[place]);
        }
    }
    found.sort_unstable();
    found.into_iter()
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
    let mut settled = BTreeSet::from_iter(sorted(graph));
    for &start in graph.keys() {
        if settled.contains(start) {
            continue;
        }
        let before = reach(graph, start);
        if !before.contains_key(start) {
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
        settled.extend(cycle);
    }
}
