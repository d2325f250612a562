//! Drawing a problem as text, for a terminal, a file or a log.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::page::{BAD, BOLD, FAINT, GOOD, MIXED, PLAIN, Page, TYPED, paint, plain};
use super::words::status;
use crate::diagnose::Reader;
use crate::judge::SlipKind;
use crate::problem::{
    Account, IN_FULL, Line, Problem, Remark, RemarkKind, Role, SlipAccount, compiler, picture,
};
use crate::results::Row;
use crate::text::{count, visible};

const MOST_LISTED: usize = 6;

pub struct Options<'a> {
    /// Shows whole dialogues and every message.
    pub verbose: bool,
    /// The command that runs one row again, if there is one.
    pub replay: &'a dyn Fn(&Row) -> Option<String>,
}

impl Options<'_> {
    /// For a report that offers no command.
    pub const fn without_replay(verbose: bool) -> Self {
        Self { verbose, replay: &|_| None }
    }

    fn context(&self, page: &Page) -> usize {
        if self.verbose { IN_FULL } else { page.context() }
    }
}

/// All but its heading and its cost, which each report places in its own way.
pub fn draw_problem(page: &mut Page, problem: &Problem<'_>, options: &Options<'_>) {
    let Some(example) = &problem.example else {
        return draw_slips(page, problem, "case", options);
    };
    draw_account(page, example, options);
    let others = &problem.cases[1..];
    if !others.is_empty() && page.context() >= 3 {
        let label = format!("{} more like this", others.len());
        page.remark(&label, first_few(others, MOST_LISTED, ", "));
    }
}

/// One row, for a format that lists each by itself.
pub fn plain_account(row: &Row, reader: Reader, options: &Options<'_>) -> String {
    plain(|page| draw_account(page, &Account::of(row, reader), options))
}

pub fn draw_account(page: &mut Page, account: &Account<'_>, options: &Options<'_>) {
    let Account { row, case, about, message, remarks, .. } = account;
    page.gap();
    let about = if about.is_empty() { String::new() } else { paint(FAINT, format!(" ({about})")) };
    page.prose("", format_args!("{} {}{about}", status(row.verdict(), 0), paint(BOLD, case)));
    if !message.is_empty() {
        page.prose("  ", message);
    }
    if let Some(errors) = row.finding.compiler_output() {
        page.gap();
        let lines = if options.verbose {
            compiler::everything(errors)
        } else {
            compiler::errors_up_to(errors, 1 + page.context() / 4, page.way_to_more())
        };
        lines.iter().for_each(|line| page.line(format_args!("    {line}")));
    }
    if row.played().is_some() {
        page.gap();
        draw_picture(page, &picture(row, options.context(page)));
        page.gap();
    }
    let (breaches, others): (Vec<_>, Vec<_>) =
        remarks.iter().partition(|remark| remark.kind == RemarkKind::Rule);
    let room = if options.verbose { usize::MAX } else { page.context().clamp(1, MOST_LISTED) };
    breaches.iter().take(room).for_each(|remark| draw_remark(page, remark));
    draw_rest(page, breaches.len(), room);
    others.into_iter().for_each(|remark| draw_remark(page, remark));
    if let Some(command) = row.played().and_then(|_| (options.replay)(row)) {
        page.command("replay", &visible(&command));
    }
}

/// `noun` is what was counted.
pub fn draw_slips(page: &mut Page, problem: &Problem<'_>, noun: &str, options: &Options<'_>) {
    problem.remarks.iter().for_each(|remark| draw_remark(page, remark));
    let room = options.context(page) + 1;
    for slip @ SlipAccount { summary, cases, price, .. } in problem.slips.iter().take(room) {
        let reach = paint(FAINT, format_args!("(in {}; {price})", count(*cases, noun)));
        page.prose("  ", format_args!("{} {reach}", paint(MIXED, summary)));
        draw_picture(page, &slip.picture);
        draw_caret(page, slip);
        slip.remarks.iter().for_each(|remark| draw_remark(page, remark));
    }
    draw_rest(page, problem.slips.len(), room);
}

fn draw_rest(page: &mut Page, all: usize, shown: usize) {
    if all > shown {
        page.line(format!("  ... and {} more{}", all - shown, page.way_to_more()));
    }
}

pub fn draw_remark(page: &mut Page, remark: &Remark) {
    let text = remark.in_one_line().replace('\n', "\n        ");
    match remark.kind {
        RemarkKind::Error => return,
        RemarkKind::Typed if page.context() == 0 => return,
        RemarkKind::Rule => page.prose("  ", text),
        _ => page.remark(remark.label, text),
    }
    if let (Some((_, line)), Some(code), true) = (&remark.place, &remark.code, remark.is_blame()) {
        page.line(format_args!("  {} {code}", paint(FAINT, format_args!("{line:>8} │"))));
    }
}

pub fn draw_picture(page: &mut Page, lines: &[Line]) {
    for line @ Line { role, label, pieces: [before, part, after], .. } in lines {
        let style = style_of(*role);
        let bar = paint(FAINT, if *role == Role::Aside { " " } else { "│" });
        let text = match (line.is_blank(), role.is_side()) {
            (true, true) => paint(FAINT, " (a blank line)"),
            (true, false) => String::new(),
            (false, _) => {
                let part = paint(style.underline(), part);
                format!(" {}{part}{}", paint(style, before), paint(style, after))
            }
        };
        page.line(format_args!("  {} {bar}{text}", paint(style, format_args!("{label:>8}"))));
    }
}

/// Other words need none.
fn draw_caret(page: &mut Page, slip: &SlipAccount) {
    let printed = slip.picture.last().filter(|line| line.role == Role::Yours && line.is_focus);
    if let Some(line) = printed.filter(|line| !line.is_blank())
        && slip.identity.0 != SlipKind::Wording
    {
        let column = 13 + line.pieces[0].width();
        page.line(format_args!("{:column$}{}", "", paint(BAD, "^")));
    }
}

fn style_of(role: Role) -> Style {
    match role {
        Role::Printed => PLAIN,
        Role::Typed | Role::Arguments | Role::Given | Role::Piped | Role::Test => TYPED,
        Role::Expected => GOOD,
        Role::Yours => BAD,
        Role::Stderr | Role::Aside => FAINT,
    }
}

/// Such as `a, b and 3 more`.
pub fn first_few(items: &[String], most: usize, separator: &str) -> String {
    let listed = items[..items.len().min(most)].join(separator);
    match items.len().saturating_sub(most) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
