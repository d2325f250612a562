//! The standard headers: those that a C++ file opens with, and those that it lacks.

use std::ops::Range;

use crate::language::source::{Source, children};
use crate::text::pattern;

/// Their order does not matter. Any other, such as `<windows.h>` or a course's, ends the opening.
const STANDARD: &str = "algorithm array bitset chrono complex deque exception forward_list fstream \
    functional initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map \
    memory numeric optional ostream queue random regex set sstream stack stdexcept string string_view \
    tuple type_traits unordered_map unordered_set utility variant vector bits/stdc++.h";

/// Each one's name, and where that stands with its brackets. Only comments lie before and between them,
/// since a `#define` there could change what they mean.
pub fn opening(source: &Source) -> Vec<(Range<usize>, &str)> {
    let mut headers = Vec::new();
    for node in source.root().map(children).unwrap_or_default() {
        // The compiler may end such a line elsewhere than the parser does.
        if pattern!(r"\\|\?\?/").is_match(source.text_of(node)) {
            break;
        }
        if source.is_comment(node) {
            continue;
        }
        let path = node.child_by_field_name("path").filter(|_| !node.has_error());
        let Some(path) = path else { break };
        let name = source.text_of(path).strip_prefix('<').and_then(|it| it.strip_suffix('>'));
        let Some(name) = name.filter(|name| is_standard(name)) else { break };
        headers.push((path.byte_range(), name));
    }
    headers
}

/// GCC names the header for most of the library. These are the common names for which GCC 12 does not.
const UNNAMED: [(&str, &str); 8] = [
    ("limits", "numeric_limits"),
    ("tuple", "tuple"),
    ("array", "array"),
    ("sstream", "stringstream istringstream ostringstream"),
    (
        "algorithm",
        "sort reverse transform find find_if remove remove_if count max_element min_element",
    ),
    ("cmath", "pow sqrt floor ceil round fabs fmod"),
    ("cstdint", "uint8_t uint16_t uint32_t uint64_t"),
    ("ctime", "time"),
];

pub fn missing(errors: &str) -> Vec<String> {
    let advice = pattern!(r"(?m)^\S.*: note: .*(?:#include |include the header )<([\w.]+)>");
    let unknown = pattern!(
        r"(?m)^\S.*: error: [^'‘\n]*['‘](?:std::)?(\w+)(?:.*incomplete type|\(|['’] (?:was not declared|is not a member of .std|does not name))"
    );
    let mut headers: Vec<&str> =
        advice.captures_iter(errors).map(|found| found.extract::<1>().1[0]).collect();
    for found in unknown.captures_iter(errors) {
        let has_name = |(_, names): &&(&str, &str)| names.split(' ').any(|name| name == &found[1]);
        headers.extend(UNNAMED.iter().find(has_name).map(|(header, _)| header));
    }
    headers.retain(|header| is_standard(header));
    headers.into_iter().map(String::from).collect()
}

fn is_standard(name: &str) -> bool {
    let of_c =
        "assert|ctype|errno|float|limits|math|stdbool|stddef|stdint|stdio|stdlib|string|time";
    let stem = name.strip_suffix(".h").or(name.strip_prefix('c'));
    STANDARD.split_whitespace().any(|known| known == name)
        || of_c.split('|').any(|known| Some(known) == stem)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::Language;
    use crate::language::cpp::Cpp;

    #[test]
    fn the_opening_ends_at_anything_that_could_change_a_header() {
        for (text, names) in [
            ("/* Lab */\n#include <vector> // lists\r\n#include<cmath>\nint x;", "vector cmath"),
            ("#include <map>\n#define int long\n#include <set>\n", "map"),
            ("#include <map>\n#include \"own.h\"\n#include <set>\n", "map"),
            ("#include <map>\n#if 0\n#include <set>\n#endif\n", "map"),
            ("#include <map>\n// C:\\\n#include <set>\n", "map"),
            ("#include <conio.h>\n#include <set>\n", ""),
        ] {
            let source = Source::new(text.as_bytes(), Cpp.grammar());
            let found: Vec<_> = opening(&source).into_iter().map(|(_, name)| name).collect();
            assert_eq!(found.join(" "), names, "{text}");
        }
    }
}
