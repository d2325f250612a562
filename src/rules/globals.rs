//! Global variables. Prototypes, types, enumerations and macros are not variables.

use super::code::Code;
use super::syntax::{Declared, line};
use crate::results::Breach;

pub fn variables(code: &Code) -> Vec<Breach> {
    let mut breaches = Vec::new();
    for file in &code.files {
        for node in file.top_level().into_iter().filter(|node| node.kind() == "declaration") {
            // Without a value, `extern` only names a variable that lives elsewhere.
            let has_value = file.tokens_in(node).iter().any(|token| token.text == "=");
            if file.is_marked(node, "extern") && !has_value {
                continue;
            }
            for variable in Declared::all_in(node).iter().filter(|d| d.parameters().is_none()) {
                // Courses differ on whether a constant is a global variable.
                let doubtful = file.is_marked(node, "const");
                let kind = if doubtful { "constant" } else { "variable" };
                let problem = format!("`{}` is a global {kind}", file.text_of(variable.name));
                breaches.push(Breach { doubtful, ..file.breach(line(variable.name), problem) });
            }
        }
    }
    breaches
}
