//! Every file that a compiler would build is built, and one that is left out is named.

use crate::support::*;

const EIGHT: &str = "| 8\n= exit";
const TWICE: &str = "int twice(int n) { return 2 * n; }\n";
const PROTOTYPE: &str = "int twice(int n);\n";

fn main_including(header: &str) -> String {
    format!(
        "#include <stdio.h>\n#include {header}\nint main(void) {{ printf(\"%d\\n\", twice(4)); }}\n"
    )
}

fn check(files: &[(&str, &str)]) -> Report {
    let desk = Desk::with_assignment("", &[EIGHT]);
    for (name, text) in files {
        desk.write(&format!("work/{name}"), text);
    }
    desk.check("hw work")
}

#[test]
fn a_header_is_found_wherever_the_students_own_tools_found_it() {
    for included in ["../include/twice.h", "twice.h", "Twice.H", r"..\include\twice.h"] {
        let main = main_including(&format!("\"{included}\""));
        let unit = format!("#include \"../include/twice.h\"\n{TWICE}");
        let report =
            check(&[("src/main.c", &main), ("include/twice.h", PROTOTYPE), ("lib/sums.c", &unit)]);
        assert_eq!(report.outcomes(), "pass", "{included}: {}", report.message(0));
    }
}

#[test]
fn a_header_outside_the_submission_is_not() {
    let report =
        check(&[("main.c", &main_including("\"../other/twice.h\"")), ("../other/twice.h", TWICE)]);
    assert_eq!(report.outcomes(), "build blocked");
}

#[test]
fn a_file_is_built_for_what_it_defines_and_a_stray_one_is_not() {
    let main = main_including("\"header.h\"");
    let needed = [("main.c", &*main), ("header.h", PROTOTYPE), ("functions.c", TWICE)];
    let strays =
        [("notes.c", "not C at all"), ("try.c", "int twice(int n) { return 0; } int main() {}")];
    assert_eq!(check(&[&needed[..], &strays].concat()).outcomes(), "pass");

    let backups =
        [("old/functions.c", "int twice(int n) {}"), ("functions - Copy.c", "int twice(int n) {}")];
    let report = check(&[&needed[..], &backups].concat());
    assert!(report.outcomes() == "pass" && report.notes().contains("functions - Copy.c"));

    let older = ("old.c", "int twice(int n) { return n; }");
    let report = check(&[&needed[..], &[older]].concat());
    assert!(
        report.message(0).contains(r#""work/functions.c", "work/old.c""#),
        "{}",
        report.message(0)
    );
}

#[test]
fn a_file_that_only_seemed_needed_spoils_nothing() {
    let unused = "int unused(void);\n#if 0\nint x = unused();\n#endif\n";
    let main = main_including(&format!("<stdlib.h>\n{unused}{TWICE}"));
    assert_eq!(
        check(&[("main.c", &main), ("draft.c", "int unused(void) { return x; }")]).outcomes(),
        "pass"
    );
}

#[test]
fn folders_that_are_named_apart_are_built_together_and_only_read() {
    let desk = Desk::with_assignment("", &[EIGHT]);
    desk.write("src/main.c", main_including("\"a.h\"")).write("src/a.h", PROTOTYPE);
    desk.write("lib/sums.c", TWICE).shell("chmod 700 lib");
    assert_eq!(desk.check(&format!("hw src {}", desk.path("lib").display())).outcomes(), "pass");
    desk.shell("ls -ld lib | grep '^drwx------'");
}

#[test]
fn nothing_is_taken_from_within_an_assignments_own_folder() {
    let desk = Desk::with_assignment("", &[EIGHT]);
    desk.write("hw/model/twice.h", TWICE).write("hw/model/sums.c", TWICE);
    for rest in ["\"twice.h\"", "\"model/twice.h\"", "<stdlib.h>\nint twice(int n);"] {
        assert_eq!(
            desk.write("hw/main.c", main_including(rest)).check("hw hw").outcomes(),
            "build blocked"
        );
    }
}

#[test]
fn a_link_error_names_the_files_that_were_not_built() {
    let with_main = format!("{TWICE}int main(void) {{}}");
    let report = check(&[
        ("main.c", &main_including("\"a.h\"")),
        ("a.h", PROTOTYPE),
        ("lib/sums.c", &with_main),
    ]);
    assert!(report.notes().contains("\"lib/sums.c\" was not built"), "{}", report.notes());
}

#[test]
fn another_version_of_a_source_is_named() {
    let main = main_including("\"a.h\"");
    let report =
        check(&[("main.c", &main), ("a.h", TWICE), ("main (1).c", ""), ("copy/main.c", &main)]);
    assert_eq!(report.outcomes(), "pass");
    assert!(
        report.notes().starts_with(r#""main.c" was marked, and "main (1).c" was not."#),
        "{}",
        report.notes()
    );
}

#[test]
fn a_provided_header_is_found_in_angle_brackets() {
    let desk = Desk::with_program("", "main.c", "provided = ['course.h']", &[EIGHT]);
    desk.write("hw/course.h", TWICE).write("main.c", main_including("<course.h>"));
    assert_eq!(desk.check("hw").outcomes(), "pass");
}

#[test]
fn a_driver_hides_only_a_copy_of_itself_and_causes_no_warning() {
    let settings = "build.flags = ['-Wall', '-Werror']";
    let desk = Desk::with_program(settings, "twice.c", "driver = 'main.c'", &[EIGHT]);
    let driver = main_including("<stdlib.h>\nint twice(int n);");
    desk.write("hw/main.c", &driver)
        .write("own/main.c", format!("{TWICE}int main(void) {{ twice(1); }}"));
    let report = desk.check("hw own");
    assert_eq!(
        (report.outcomes().as_str(), report.json["warnings"].to_string().as_str()),
        ("pass", "[]")
    );
    assert_eq!(
        desk.write("copy/main.c", &driver).check("hw copy").outcomes(),
        "missing-file blocked"
    );
}

#[test]
fn a_solution_with_folders_becomes_an_assignment() {
    let desk = Desk::new();
    desk.write("model/src/main.c", main_including("\"../include/twice.h\""))
        .write("model/include/twice.h", TWICE);
    desk.exerciser("new hw --reference model").assert().success();
    desk.exerciser("record hw one").write_stdin("").assert().success();
    assert_eq!(desk.read("hw/reference/include/twice.h"), TWICE);
    assert_eq!(desk.check("hw model").outcomes(), "pass");
}
