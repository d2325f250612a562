//! Small drawings within a line of words, such as the bar in `Mon: ****` and the blanks in `Word: p _ _`.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::corpus::Corpus;
use super::reading::Reading;
use super::typed::{Strictness, Text};
use crate::judge::board::is_row;
use crate::judge::tokens::{Kind, Token, tokens};

const SYMBOLS: &str = "_*#-=+@█■";

/// Where lines are alike but for such a drawing, it becomes a text.
pub fn mark(corpus: &Corpus, texts: &mut [Vec<Text>]) {
    let mut by_outline: HashMap<String, Vec<(usize, Range<usize>)>> = HashMap::new();
    for (index, line) in corpus.lines.iter().enumerate() {
        let Some(bar) = bar_in(line, &texts[index]).filter(|_| !is_row(line)) else { continue };
        let mut spans: Vec<_> = texts[index].iter().map(|text| text.range.clone()).collect();
        spans.push(bar.clone());
        spans.sort_by_key(|span| span.start);
        by_outline.entry(Reading::new(line, spans).outline).or_default().push((index, bar));
    }
    for lines in by_outline.into_values() {
        let bars: BTreeSet<&str> =
            lines.iter().map(|(at, bar)| &corpus.lines[*at][bar.clone()]).collect();
        if bars.len() == 1 || bars.iter().all(|bar| bar.chars().count() == 1) {
            continue;
        }
        for (index, range) in lines {
            let edges = SYMBOLS.replace(|c| !bars.iter().any(|bar| bar.contains(c)), "");
            texts[index].push(Text { range, strictness: Strictness::Cells, edges });
            texts[index].sort_by_key(|text| text.range.start);
        }
    }
}

/// The longest run of those symbols and of lone letters, outside the line's `texts`.
fn bar_in(line: &str, texts: &[Text]) -> Option<Range<usize>> {
    if !line.contains(|c| SYMBOLS.contains(c)) {
        return None;
    }
    let is_symbol = |token: &Token<'_>| SYMBOLS.contains(token.text);
    let is_cell = |token: &Token<'_>| {
        let touches_blank =
            line[..token.at].ends_with('_') || line[token.range().end..].starts_with('_');
        let is_letters = token.kind == Kind::Word && (token.lone_char().is_some() || touches_blank);
        (is_symbol(token) || is_letters) && !texts.iter().any(|text| text.range.contains(&token.at))
    };
    let all: Vec<Token<'_>> = tokens(line).collect();
    let runs = all
        .chunk_by(|a, b| is_cell(a) && is_cell(b) && line[a.range().end..b.at].trim().is_empty());
    let bars = runs.filter(|run| is_cell(&run[0]) && run.iter().any(is_symbol));
    bars.max_by_key(|run| run.len()).map(|run| run[0].at..run[run.len() - 1].range().end)
}
