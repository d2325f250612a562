//! `report.html`, opened from disk.

use serde_json::json;

use super::{Chromium, MARKUP, MARKUP_NAME, browse, class, grade};
use crate::support::Desk;

/// The report on [`class`], after `prepare` has added to that. `None` if there is no browser.
fn report(prepare: impl FnOnce(&Desk)) -> Option<(Desk, Chromium)> {
    let mut page = browse()?;
    let desk = class();
    prepare(&desk);
    grade(&desk);
    page.visit(&address(&desk, ""));
    Some((desk, page))
}

fn address(desk: &Desk, end: &str) -> String {
    format!("file://{}{end}", desk.path("out/report.html").display())
}

#[test]
fn the_top_says_what_the_class_got_wrong() {
    let Some((_desk, mut page)) = report(|_| ()) else { return };
    page.click("#failures summary", "two");
    let seen = page.value(
        r##"({
            suspects: texts("#suspects summary"),
            attention: texts("#attention summary"),
            failures: texts("#failures summary"),
            students: texts("#failures details p:first-child a"),
            example: texts("#failures .differs"),
            slips: texts("#slips summary b"),
            bands: texts("#marks td:nth-child(2)").join(""),
            failed: texts(".counts :is(button, span)").join(" "),
        })"##,
    );
    let expected = json!({
        "suspects": ["4 students ⚠ 2: 4 of 5 fail"],
        "attention": ["1 student unreadable: a damaged archive, or no source"],
        "failures": [
            "4 students Gets the line \"two\" wrong",
            "1 student Gets the line \"one\" wrong",
            "1 student Does not compile",
        ],
        "students": ["bo", "cy", "di", "ed"],
        "example": ["two", "many"],
        "slips": ["1 student"],
        "bands": "10000210002",
        "failed": "0 1 4 1",
    });
    assert_eq!(seen, expected);
}

#[test]
fn the_grid_is_sorted_and_searched_and_a_reload_keeps_that() {
    let Some((_desk, mut page)) = report(|desk| _ = desk.write("class/Łukasz/a.txt", "")) else {
        return;
    };
    for (heading, order) in [
        ("Total", "gus Łukasz ed flo di bo cy ada"),
        ("Total", "ada bo cy di ed flo gus Łukasz"),
        ("⚠ 2", "bo cy di ed flo ada gus Łukasz"),
    ] {
        page.click("#grid thead button", heading).expect("#grid tbody a", order);
    }
    for (typed, found) in
        [("DA graded", "ada"), ("unread", "gus Łukasz"), ("zz", ""), ("lukasz", "Łukasz")]
    {
        page.value("all('#search')[0].select()");
        page.type_in(typed).expect("#grid tbody a", found);
    }
    page.reload().expect("#grid tbody a", "Łukasz").expect("[aria-sort]", "⚠ 2");
}

#[test]
fn the_keyboard_reaches_a_student_and_comes_back() {
    let Some((_desk, mut page)) = report(|_| ()) else { return };
    page.type_in("/").press("ArrowDown").press("ArrowDown").expect(":focus", "bo");
    page.press("Enter").expect("#panel-title:focus", "bo").expect("#panel .differs", "two many");
    page.expect(".blamed > span", "2 3").expect(".line .keyword", "#include");
    page.type_in("nnp").expect("#panel-title", "cy");
    page.press("Escape").expect("dialog[open]", "").expect("a:focus", "cy");
}

#[test]
fn the_address_follows_the_view_and_back_closes_a_student() {
    let Some((desk, mut page)) = report(|_| ()) else { return };
    page.visit("about:blank").visit(&address(&desk, "#student=bo")).expect("#panel-title", "bo");
    page.press("Escape").expect("dialog[open]", "").click("#grid a", "ed");
    page.reload().expect("#panel-title", "ed");
    page.back().expect("dialog[open]", "").expect("h1", "hw");
    page.visit("about:blank").visit(&address(&desk, "#student=cy")).type_in("n");
    page.expect("#panel-title", "di").back().expect("dialog[open]", "").expect("h1", "hw");
}

#[test]
fn a_case_or_a_cause_narrows_the_grid_and_a_cell_opens_its_failure() {
    let Some((_desk, mut page)) = report(|_| ()) else { return };
    page.click(".counts button", "4").expect("#grid tbody a", "bo cy di ed");
    page.click("[data-id=ed] [data-case='2']", "").expect(".problem.chosen .differs", "two many");
    page.expect("#place", "Failed 2 · 4 of 4 · 0 unmarked")
        .press("Escape")
        .expect("dialog[open]", "");
    page.click("#failures summary", "compile").click("#failures button", "in the grid");
    page.expect("#grid tbody a", "flo").click("#grid a", "flo").expect("#panel-title", "flo");
    page.click("#side .finding button", "main.c:").expect(".line.chosen code", "not C");
    let font = page.value("getComputedStyle(all('.problem pre')[0]).fontFamily");
    assert!(font.to_string().contains("monospace"), "{font}");
}

#[test]
fn the_students_column_stays_above_the_headings_that_scroll_under_it() {
    let Some((_desk, mut page)) = report(|_| ()) else { return };
    page.resize(300, 600);
    let on_top = page.value(
        r##"{
            all(".scroller")[0].scrollIntoView();
            all(".scroller")[0].scrollLeft = 1000;
            all("#grid thead button span").forEach((it) => (it.style.translate = "-200px"));
            const { left, right, bottom } = all("#grid th")[0].getBoundingClientRect();
            const xs = Array.from({ length: right - left - 1 }, (_, x) => left + x + 1);
            [...new Set(xs.map((x) => document.elementFromPoint(x, bottom - 6).textContent))];
        }"##,
    );
    assert_eq!(on_top, json!(["Student"]));
}

#[test]
fn in_dark_mode_every_colour_of_the_source_is_light() {
    let Some((_desk, mut page)) = report(|_| ()) else { return };
    page.darken().click("#grid a", "bo").expect("#panel-title", "bo");
    assert!(page.value("lightness(PANEL, 'backgroundColor')").as_f64() < Some(0.2));
    let darkest = page.value("Math.min(...all('.line *').map((it) => lightness(it, 'color')))");
    assert!(darkest.as_f64() > Some(0.6), "{darkest}");
}

#[test]
fn a_large_class_is_shown_a_page_at_a_time() {
    let add_fifty = |desk: &Desk| {
        for student in 1..=50 {
            desk.write(&format!("class/s{student}/notes.txt"), "No source.");
        }
    };
    let Some((_desk, mut page)) = report(add_fifty) else { return };
    page.expect("#showing", "1 to 50 of 57 students").click("#next", "Next");
    page.expect("#showing", "51 to 57 of 57 students").expect("#grid tbody tr:last-child a", "s50");
    page.type_in("/ada").expect("#grid tbody a", "ada");
}

#[test]
fn a_students_text_stays_text() {
    let add_markup = |desk: &Desk| {
        desk.write(&format!("class/{MARKUP_NAME}/main.c"), desk.read("class/ed/main.c"));
    };
    let Some((_desk, mut page)) = report(add_markup) else { return };
    page.value("all('summary').forEach((it) => it.click())");
    page.click("#grid tbody a", "onerror").wait_for("#panel .differs", MARKUP);
    page.wait_for("#panel-title", MARKUP_NAME).wait_for(".source", MARKUP);
    assert_eq!(page.value("all('img').length"), 0);
}

#[test]
fn the_same_results_give_the_same_page() {
    let desk = class();
    let [first, second] = [(); 2].map(|()| {
        grade(&desk);
        desk.read("out/report.html")
    });
    assert!(first == second);
}
