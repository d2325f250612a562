//! Saying which array was overrun, and by what index.

use super::sanitizer_report::Report;
use crate::text::{count, pattern};

/// The block of memory that an access missed.
struct Block {
    name: String,
    size: i64,
    /// Where the access began, from the block's start.
    offset: i64,
    /// The line that declares or allocates it.
    made_by: String,
}

pub(super) fn describe(report: &Report<'_>) -> Option<String> {
    if let Some(found) = pattern!(
        r":([0-9]+): runtime error: index (-?[0-9]+) out of bounds for type '[^\[]*\[([0-9]+|\*)\]"
    )
    .captures(report.text)
    {
        let name =
            array_at(report.line, found[1].parse().ok()?).unwrap_or_else(|| "the array".to_owned());
        return Some(outside(&found[2], &name, found[3].parse().ok()));
    }
    let access =
        pattern!(r"(READ|WRITE) of size ([0-9]+) at 0x([0-9a-f]+)").captures(report.text)?;
    let width: i64 = access[2].parse().ok()?;
    let address = i64::from_str_radix(&access[3], 16).ok()?;
    let verb = if &access[1] == "READ" { "reads" } else { "writes" };
    let Some(Block { name, size, offset, made_by }) =
        on_stack(report).or_else(|| global(report, address)).or_else(|| on_heap(report, address))
    else {
        return Some(format!("it {verb} outside an array"));
    };
    // In an array of structures or of arrays, one access is less than one element.
    let is_flat = pattern!(r"\b(?:char|short|int|long|float|double|bool|unsigned)\b")
        .is_match(&made_by)
        && !pattern!(r"(\w+)\s*\[[^\]]*\]\s*\[")
            .captures_iter(&made_by)
            .any(|nested| nested[1] == name)
        && !made_by.contains("struct");
    let is_passed = !name.contains(' ')
        && !report.line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name);
    let name = if is_passed { format!("the array {name} that this points to") } else { name };
    let is_direct = !pattern!(r"#0 .* in (?:__interceptor_|__asan_|\w+ .*libsanitizer)")
        .is_match(report.text.split("\n\n").next()?);
    Some(
        if is_flat
            && is_direct
            && (1..=8).contains(&width)
            && size % width == 0
            && offset % width == 0
            && size > width
        {
            outside(&(offset / width).to_string(), &name, usize::try_from(size / width).ok())
        } else {
            let side = if offset < 0 { "before the start" } else { "past the end" };
            format!(
                "it {verb} {side} of {name}, which holds {}",
                count(usize::try_from(size).ok()?, "byte")
            )
        },
    )
}

/// So far off, the sanitizer cannot tell which array was meant. The line may.
pub(super) fn far_outside(line: &str) -> String {
    let mut names: Vec<_> =
        pattern!(r"(\w+)\s*\[").captures_iter(line).map(|found| found[1].to_owned()).collect();
    names.dedup();
    format!("an index is far outside {}: check the index before you use it", names.join(" or "))
}

fn outside(index: &str, name: &str, length: Option<usize>) -> String {
    let length = length.map(|length| format!(", which has {}", count(length, "element")));
    format!("index {index} is outside {name}{}", length.unwrap_or_default())
}

/// gcc gives the column of the bracket, and clang that of the name.
fn array_at(line: &str, column: usize) -> Option<String> {
    let indexed = pattern!(r"([A-Za-z_][\w.>-]*?)((?:\s*\[[^\[\]]*\])*)\s*\[");
    let found = indexed
        .captures_iter(line)
        .find(|found| found.get_match().range().contains(&column.saturating_sub(1)))?;
    let is_inner = found.get(2).is_some_and(|outer| !outer.is_empty() && column > outer.end());
    Some(format!("{}{}", if is_inner { "a row of " } else { "" }, &found[1]))
}

fn on_stack(report: &Report<'_>) -> Option<Block> {
    let variables = pattern!(
        r"\[([0-9]+), ([0-9]+)\) '([^']*)' \(line ([0-9]+)\) <== Memory access at offset ([0-9]+)"
    );
    let owner = report.frame_after("in frame")?.spot.file;
    let blocks = variables.captures_iter(report.text).filter_map(|found| {
        let [start, end, line, at] =
            [1, 2, 4, 5].map(|group| found[group].parse::<i64>().unwrap_or(0));
        let made_by = report.listing.file(&owner)?.code_on_line(usize::try_from(line).ok()?)?;
        Some(Block { name: found[3].to_owned(), size: end - start, offset: at - start, made_by })
    });
    // Between two variables, it is likelier the one that the line names, or else the nearer.
    let words: Vec<_> = report.line.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    blocks.min_by_key(|block| {
        (!words.contains(&&*block.name), (block.offset - block.size).max(-block.offset))
    })
}

fn global(report: &Report<'_>, address: i64) -> Option<Block> {
    let variables = pattern!(
        r"global variable '([^'*]*)' defined in '([^:']*)(?::([0-9]+))?[^']*' \(0x([0-9a-f]+)\) of size ([0-9]+)"
    );
    let blocks = variables.captures_iter(report.text).filter_map(|found| {
        let made_by = found.get(3).and_then(|line| {
            report.listing.file(&found[2])?.code_on_line(line.as_str().parse().ok()?)
        });
        let size = found[5].parse().ok()?;
        let offset = address - i64::from_str_radix(&found[4], 16).ok()?;
        Some(Block {
            name: found[1].to_owned(),
            size,
            offset,
            made_by: made_by.unwrap_or_default(),
        })
    });
    blocks.min_by_key(|block| (block.offset - block.size).max(-block.offset))
}

fn on_heap(report: &Report<'_>, address: i64) -> Option<Block> {
    let found = pattern!(r"([0-9]+)-byte region \[0x([0-9a-f]+)").captures(report.text)?;
    let size = found[1].parse().ok()?;
    let offset = address - i64::from_str_radix(&found[2], 16).ok()?;
    let frame = report.frame_after("allocated by thread");
    let name = frame.as_ref().map_or("its block".to_owned(), |frame| {
        format!("the block that was allocated at {}", frame.spot)
    });
    Some(Block { name, size, offset, made_by: frame.map(|frame| frame.line).unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_column_says_which_array_is_meant() {
        let line = "sum += board[row][column] + weights[row];";
        let [outer, inner, other] = [13, 18, 36].map(|column| array_at(line, column).unwrap());
        assert_eq!([outer, inner, other], ["board", "a row of board", "weights"]);
        assert_eq!(array_at(line, 1), None);
    }

    #[test]
    fn a_wild_index_names_each_array_on_its_line() {
        assert_eq!(
            far_outside("to[i] = from[j];"),
            "an index is far outside to or from: check the index before you use it"
        );
    }
}
