//! The standard headers that a C++ file opens with, which can be compiled ahead of it.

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
