//! The mistakes that C++ adds to C's.

use crate::language::c::suspects::{in_c, parts};
use crate::language::mistakes::{Classic, Edit};
use crate::language::source::{Source, ancestors};

pub fn all(source: &Source) -> Vec<Edit> {
    let mut found = in_c(source);
    let reads = source
        .nodes_of_kind(&["binary_expression"])
        .into_iter()
        .filter_map(|it| Some((it, parts(it)?)));
    let reads: Vec<_> = reads
        .filter(|(_, [left, operator, _])| {
            operator.kind() == ">>" && source.text_of(*left).ends_with("cin")
        })
        .collect();
    for call in source.calls().iter().filter(|call| call.name() == "getline" && !reads.is_empty()) {
        let stream = source
            .find_in(call.node, &["identifier"])
            .into_iter()
            .find(|&it| source.text_of(it) == "cin");
        let whole = stream
            .map(|it| it.parent().filter(|it| it.kind() == "qualified_identifier").unwrap_or(it));
        found.extend(
            whole.map(|it| Edit::wrapping(Classic::NewlineLeftByCin, it, "(", " >> std::ws)")),
        );
    }
    let strings = source.nodes_of_kind(&["declaration"]).into_iter();
    let strings: Vec<_> = strings
        .filter(|&it| source.field(it, "type").is_some_and(|it| it.ends_with("string")))
        .flat_map(|it| source.names_in(it))
        .collect();
    for (read, [_, _, target]) in
        reads.into_iter().filter(|(_, [.., target])| strings.contains(&source.text_of(*target)))
    {
        let whole_line = format!("std::getline(std::cin >> std::ws, {})", source.text_of(target));
        found.push(Edit::replacing(Classic::ReadsOneWord, read, whole_line));
    }
    let is_fixed = source.tokens().iter().any(|token| token.text == "fixed");
    let precisions =
        source.calls().into_iter().filter(|call| call.name() == "setprecision" && !is_fixed);
    found.extend(
        precisions.map(|call| Edit::wrapping(Classic::NotFixed, call.node, "std::fixed << ", "")),
    );
    found.extend(passed_by_value(source));
    found
}

/// Each function that changes its parameters, as if they were references there and in its prototype.
fn passed_by_value(source: &Source) -> Vec<Edit> {
    let headings = source.nodes_of_kind(&["function_declarator"]);
    let mut found = Vec::new();
    for &heading in &headings {
        let Some(body) = ancestors(heading).find(|it| it.kind() == "function_definition") else {
            continue;
        };
        let tokens = source.tokens_in(body);
        let parameters =
            source.find_in(heading, &["parameter_declaration"]).into_iter().enumerate();
        let changed = parameters.filter(|(_, parameter)| {
            let name =
                parameter.child_by_field_name("declarator").filter(|it| it.kind() == "identifier");
            let name = name.map(|it| source.text_of(it));
            tokens.windows(2).any(|pair| {
                Some(pair[0].text) == name
                    && ["=", "+=", "-=", "*=", "/=", "++", "--", "[", "."].contains(&pair[1].text)
                    || Some(pair[1].text) == name && pair[0].text == ">>"
            })
        });
        let places: Vec<_> = changed.map(|(place, _)| place).collect();
        let mut suspect = Edit::new(Classic::PassedByValue, heading.start_byte(), Vec::new());
        for &other in headings
            .iter()
            .filter(|&&it| source.field(it, "declarator") == source.field(heading, "declarator"))
        {
            let parameters = source.find_in(other, &["parameter_declaration"]);
            for kind in places
                .iter()
                .filter_map(|&place| parameters.get(place)?.child_by_field_name("type"))
            {
                suspect = suspect.inserting(kind.end_byte(), "&");
            }
        }
        found.extend((!suspect.changes.is_empty()).then_some(suspect));
    }
    found
}
