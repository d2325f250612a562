//! Python as a resident, which forks for each turn just before it would open the script.

use super::suite::TEST_DRIVER;
use crate::language::hosting::{Errand, Host, Hosting};
use crate::language::source::Source;

pub const CALL_DRIVER: &str = ".exerciser/call_driver.py";

pub struct PythonHosting;

impl Hosting for PythonHosting {
    fn host(&self) -> Host {
        Host { source: ("sitecustomize.py", include_str!("host.py")), build: None }
    }

    fn runs_in_host(&self) -> bool {
        false
    }

    /// Objects lie at other addresses, which show in `id`, and in the order of a set that holds them.
    /// Garbage is collected at other moments, which a finaliser would show.
    fn suits(&self, source: &Source) -> bool {
        let calls = source.calls();
        let calls_any = |names: &[&str]| calls.iter().any(|call| names.contains(&call.callee));
        let has_any = |kinds: &[&str]| !source.nodes_of_kind(kinds).is_empty();
        let has_set = calls_any(&["set", "frozenset"]) || has_any(&["set", "set_comprehension"]);
        let shows_addresses =
            calls_any(&["id", "hash"]) || (has_set && has_any(&["class_definition"]));
        let shows_collection =
            source.tokens().iter().any(|token| ["__del__", "gc", "weakref"].contains(&token.text));
        !shows_addresses && !shows_collection
    }

    fn for_run(&self, command: &[String], _: &str) -> Option<Errand> {
        let arguments = &command[1..];
        let script = arguments.iter().position(|word| !["-B", "-u"].contains(&word.as_str()))?;
        let (start, words) = arguments.split_at(script + 1);
        let is_script = arguments[script].ends_with(".py") && !arguments[script].starts_with('-');
        // Our drivers load these before any student's file could take their place.
        let modules = match arguments[script].as_str() {
            TEST_DRIVER => words.first().map(String::as_str),
            CALL_DRIVER => Some("ast,contextlib,json,traceback,typing"),
            _ => None,
        };
        let loads = modules.map(|modules| format!("-Xexerciser_loads={modules}"));
        let start = loads.into_iter().chain(start.iter().cloned()).collect();
        is_script.then(|| Errand { start, words: words.to_vec() })
    }
}
