//! The pages that `grade` writes, in a real browser.

use std::time::Duration;

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::support::{Desk, have, stdout};

const MARKUP: &str = "</script><img src=x onerror=alert(1)>";
/// A folder's name cannot hold a slash.
const MARKUP_NAME: &str = "<!--<script><img src=x onerror=alert(1)>";

/// Nearly everyone fails the second case, since they print "many" where it expects "two".
fn class() -> Desk {
    let rule = "[[rules]]\nname = \"globals\"\nadvice = true\nchecks = [\"no-globals\"]";
    let desk = Desk::with_assignment(rule, &["> 1\n| one\n= exit", "> 2\n| two\n= exit"]);
    for (student, one, two) in [
        ("ada", "one", "two"),
        ("bo", "one", "many"),
        ("cy", "one", "many"),
        ("di", "One", "many"),
        ("ed", MARKUP, "many"),
    ] {
        let answer = format!(r#"puts(getchar() == '1' ? "{one}" : "{two}");"#);
        let source = format!("#include <stdio.h>\nint global;\nint main(void) {{ {answer} }}\n");
        desk.write(&format!("class/{student}/main.c"), source);
    }
    desk.write_main("class/flo/main.c", "not C");
    desk.write("class/gus/notes.txt", "No source.");
    desk
}

fn grade(desk: &Desk) {
    desk.exerciser("grade hw class --out out --no-sandbox").assert().success();
}

/// Opens `page` and runs `steps`, the body of a function that may use those in browser.js.
fn browse(desk: &Desk, page: &str, steps: &str) -> Value {
    // A feedback page allows no script, not even this one. Without its policy, only the escaping
    // protects it, which is the harder test.
    let mut html = desk.read(page);
    if page.contains("feedback") {
        html = html.replacen("Content-Security-Policy", "none", 1);
    }
    let driver = include_str!("browser.js");
    desk.write("driven.html", format!("{html}<script>{driver}report(() => {{{steps}}})</script>"));
    let mut chromium = Command::new("chromium");
    chromium
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"])
        .args(["--disable-background-networking", "--disable-component-update", "--dump-dom"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", desk.path("profile").display()))
        .arg(format!("file://{}", desk.path("driven.html").display()));
    let dom = stdout(&chromium.timeout(Duration::from_secs(300)).assert().success());
    let seen = dom.rsplit_once("SEEN ").and_then(|(_, rest)| rest.split_once(" END")).unwrap().0;
    let bytes = seen.split(' ').map(|byte| u8::from_str_radix(byte, 16).expect("the steps ran"));
    serde_json::from_slice(&bytes.collect::<Vec<_>>()).unwrap()
}

/// What `steps` return in the report on [`class`], if there is a browser.
fn in_report(steps: &str) -> Option<Value> {
    have("chromium").then(|| {
        let desk = class();
        grade(&desk);
        browse(&desk, "out/report.html", steps)
    })
}

#[test]
fn the_top_says_what_the_class_got_wrong() {
    let steps = r##"
        click("#failures summary", "two");
        return {
            suspects: texts("#suspects summary"),
            attention: texts("#attention summary"),
            failures: texts("#failures summary"),
            students: texts("#failures details p:first-child a"),
            example: texts("#failures .differs"),
            slips: texts("#slips summary b"),
            bands: texts(".distribution td:nth-child(2)").join(""),
        };"##;
    let Some(seen) = in_report(steps) else { return };
    let expected = json!({
        "suspects": ["4 students ⚠ 2: 4 of 5 fail"],
        "attention": ["1 student unreadable: a damaged archive, or no source"],
        "failures": [
            "4 students Does not print \"two\"",
            "1 student Does not compile",
            "1 student Does not print \"one\"",
        ],
        "students": ["bo", "cy", "di", "ed"],
        "example": ["two", "many"],
        "slips": ["1 student"],
        "bands": "10000210002",
    });
    assert_eq!(seen, expected);
}

#[test]
fn the_grid_is_sorted_and_searched() {
    let steps = r##"
        const sort = (heading) => {
            click("#grid thead button", heading);
            const order = all("[aria-sort]").map((it) => `${it.textContent} ${it.ariaSort}`);
            return `${order}: ${texts("#grid tbody a").join(" ")}`;
        };
        return [sort("Total"), sort("Total"), sort("⚠ 2"), search("DA graded"), search("unread"), search("zz")];"##;
    let Some(seen) = in_report(steps) else { return };
    let expected = json!([
        "Total ascending: gus ed flo di bo cy ada",
        "Total descending: ada bo cy di ed flo gus",
        "⚠ 2 ascending: bo cy di ed flo ada gus",
        ["ada"],
        ["gus"],
        [],
    ]);
    assert_eq!(seen, expected);
}

#[test]
fn the_keyboard_reaches_a_student_and_comes_back() {
    let steps = r##"
        const seen = [press("/")];
        all("#grid thead button")[0].focus();
        seen.push(press("ArrowRight"));
        all("#grid tbody a")[0].focus();
        seen.push(press("ArrowDown"));
        document.activeElement.click();
        seen.push(document.activeElement.id, focused(), texts("dialog[open] .differs"));
        seen.push(all(".source .finding").map((it) => it.closest("tr").firstChild.textContent));
        seen.push(press("Escape"), document.activeElement.tagName, all("dialog[open]").length);
        return seen;"##;
    let Some(seen) = in_report(steps) else { return };
    let (dialogue, lines_with_findings) = (["two", "many"], ["2", "3"]);
    assert_eq!(
        seen,
        json!([
            "search",
            "Total",
            "bo",
            "panel-title",
            "bo",
            dialogue,
            lines_with_findings,
            "bo",
            "A",
            0
        ])
    );
}

#[test]
fn a_large_class_is_shown_a_page_at_a_time() {
    if !have("chromium") {
        return;
    }
    let desk = class();
    for student in 1..=50 {
        desk.write(&format!("class/s{student}/notes.txt"), "No source.");
    }
    grade(&desk);
    let steps = r##"
        const rows = all("#grid tbody tr").length;
        click("#next", "Next");
        return [rows, texts("#showing"), texts("#grid tbody a").at(-1), search("ada")];"##;
    let seen = browse(&desk, "out/report.html", steps);
    assert_eq!(seen, json!([50, ["51 to 57 of 57 students"], "s50", ["ada"]]));
}

#[test]
fn a_students_text_stays_text() {
    if !have("chromium") {
        return;
    }
    let desk = class();
    desk.write(&format!("class/{MARKUP_NAME}/main.c"), desk.read("class/ed/main.c"));
    grade(&desk);
    let steps = r##"
        all("summary").forEach((it) => it.click());
        click("#grid tbody a", "onerror");
        return [all("img").length, focused(), texts("dialog .differs"), texts(".source").join()];"##;
    let seen = browse(&desk, "out/report.html", steps);
    assert_eq!(seen[0], 0, "{seen}");
    for (index, text) in [(1, MARKUP_NAME), (2, MARKUP), (3, MARKUP)] {
        assert!(seen[index].to_string().contains(text), "{seen}");
    }

    let pages = std::fs::read_dir(desk.path("out/feedback")).unwrap();
    let mut pages = pages.map(|page| page.unwrap().file_name().into_string().unwrap());
    let page = pages.find(|name| name.contains("onerror") && name.ends_with(".html")).unwrap();
    let steps = r#"return [all("img").length, texts("h1 + p"), texts("pre")];"#;
    let seen = browse(&desk, &format!("out/feedback/{page}"), steps);
    assert_eq!(seen[0], 0, "{seen}");
    for (index, text) in [(1, MARKUP_NAME), (2, MARKUP)] {
        assert!(seen[index].to_string().contains(text), "{seen}");
    }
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
