//! Which of a program's functions call which.

use std::collections::{BTreeMap, BTreeSet};

use tree_sitter::Node;

use super::code::{Code, File, Function};
use crate::language::{Callee, Receiver};

/// How sure the source is of something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    No,
    /// It turns on the class of an object, or the type of an argument.
    Maybe,
    Yes,
}

pub struct Calls<'a> {
    code: &'a Code,
    pub functions: Vec<Function<'a>>,
    macros: BTreeMap<&'a str, Vec<&'a str>>,
}

impl<'a> Calls<'a> {
    pub fn of(code: &'a Code) -> Self {
        Self { code, functions: code.functions(), macros: code.macros() }
    }

    /// The program's own functions that `callee` may be, by their indexes.
    pub fn targets(&self, callee: &Callee) -> Vec<(usize, Certainty)> {
        let all = self.functions.iter().map(|function| is_target(callee, function)).enumerate();
        let mut targets: Vec<_> = all.filter(|(_, is_target)| *is_target > Certainty::No).collect();
        // C has no overloads, and its callees show no arguments. Two definitions there are under `#if`.
        if targets.len() > 1 && callee.arguments.is_some() {
            targets.iter_mut().for_each(|(_, is_target)| *is_target = Certainty::Maybe);
        }
        targets
    }

    /// Each function that calls itself, directly or through others.
    pub fn recursive(&self) -> Vec<(&Function<'a>, Certainty)> {
        let edges = self.edges();
        let mut found = Vec::new();
        for (index, function) in self.functions.iter().enumerate() {
            let certainty = [Certainty::Yes, Certainty::Maybe]
                .into_iter()
                .find(|&least| leads_back(index, &edges, least));
            found.extend(certainty.map(|certainty| (function, certainty)));
        }
        found
    }

    /// What each function calls.
    fn edges(&self) -> Vec<Vec<(usize, Certainty)>> {
        let mut edges = vec![Vec::new(); self.functions.len()];
        for (file, syntax) in self.code.readable() {
            let callees = syntax.callees(file.source());
            for (index, function) in self.functions.iter().enumerate() {
                let body = function.node.child_by_field_name("body");
                let Some(body) = body.filter(|_| std::ptr::eq(function.file, file)) else {
                    continue;
                };
                let own = callees.iter().filter(|callee| body.byte_range().contains(&callee.at));
                edges[index].extend(own.flat_map(|callee| self.targets(callee)));
                edges[index].extend(self.called_by_macros(file, body));
            }
        }
        edges
    }

    fn called_by_macros(&self, file: &File, body: Node<'_>) -> Vec<(usize, Certainty)> {
        let tokens =
            file.tokens_in(body).into_iter().filter_map(|token| self.macros.get(token.text));
        let named = reachable(tokens.flatten().copied().collect(), &self.macros);
        let called = self.functions.iter().enumerate().filter(|(_, it)| named.contains(it.name));
        called.map(|(index, _)| (index, Certainty::Yes)).collect()
    }

    /// The names that the program uses once it is started. `None` if it has no start of its own.
    pub fn names_in_use(&self) -> Option<BTreeSet<&str>> {
        let mut starts = Vec::new();
        let mut runs_top_level = false;
        for (file, syntax) in self.code.readable() {
            for node in syntax.top_level_code(file.source()) {
                runs_top_level |= !file.source().calls_in(node).is_empty();
                starts.extend(file.source().names_in(node));
            }
        }
        let is_script = self.code.language().is_some_and(|language| language.is_script());
        let has_main = !is_script && self.functions.iter().any(|function| function.name == "main");
        if self.code.is_library || !(has_main || is_script && runs_top_level) {
            return None;
        }
        starts.extend(has_main.then_some("main"));
        starts.extend(self.functions.iter().filter(|it| it.is_implicit).map(|it| it.name));
        let mut uses = self.macros.clone();
        for function in &self.functions {
            let body = function.node.child_by_field_name("body");
            let names = body.map(|body| function.file.source().names_in(body));
            uses.entry(function.name).or_default().extend(names.into_iter().flatten());
        }
        Some(reachable(starts, &uses))
    }
}

fn is_target(callee: &Callee, function: &Function<'_>) -> Certainty {
    if callee.name != function.name
        || callee.arguments.is_some_and(|count| !function.accepts.contains(&count))
    {
        return Certainty::No;
    }
    let module = function.file.name.rsplit('/').next().and_then(|name| name.split('.').next());
    let is_own = match (&callee.receiver, function.owner) {
        (Receiver::Unknown, Some(_)) => return Certainty::Maybe,
        (Receiver::Unknown, None) => false,
        (Receiver::Implied(_), None) => true,
        (Receiver::Implied(opened), Some(owner)) => opened.iter().any(|it| ends_in(it, owner)),
        (Receiver::Named(name), owner) => {
            owner.or(module).is_some_and(|owner| ends_in(name, owner))
        }
    };
    if is_own { Certainty::Yes } else { Certainty::No }
}

/// `java.util.Arrays` ends in `Arrays` and in `util.Arrays`.
pub fn ends_in(dotted: &str, end: &str) -> bool {
    dotted.strip_suffix(end).is_some_and(|before| before.is_empty() || before.ends_with('.'))
}

fn leads_back(start: usize, edges: &[Vec<(usize, Certainty)>], least: Certainty) -> bool {
    let mut seen = BTreeSet::new();
    let mut unseen = vec![start];
    while let Some(index) = unseen.pop() {
        let called = edges[index].iter().filter(|(_, certainty)| *certainty >= least);
        unseen.extend(called.map(|(next, _)| *next).filter(|&next| seen.insert(next)));
    }
    seen.contains(&start)
}

/// `starts`, and all that they use.
fn reachable<'a>(
    mut starts: Vec<&'a str>,
    uses: &BTreeMap<&str, Vec<&'a str>>,
) -> BTreeSet<&'a str> {
    let mut reached = BTreeSet::new();
    while let Some(name) = starts.pop() {
        if reached.insert(name) {
            starts.extend(uses.get(name).into_iter().flatten());
        }
    }
    reached
}
