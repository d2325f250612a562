//! `exerciser debug`, with the real debuggers.

use crate::support::*;

/// The commands that it prints: the plain one, and the debugger's.
fn commands(desk: &Desk, arguments: &str) -> Vec<String> {
    let mut debug = desk.exerciser(&format!("debug {arguments}"));
    let text = stdout(&debug.env("TMPDIR", desk.path("")).assert().success());
    text.lines().filter(|line| line.starts_with("  (")).map(String::from).collect()
}

fn output_of(desk: &Desk, command: &str) -> String {
    desk.shell(&format!("{command} > output 2>&1 || true"));
    desk.read("output")
}

fn recorded(file: &str, source: &str) -> Desk {
    let desk = Desk::new();
    desk.write(file, source).exerciser(&format!("new hw --reference {file}")).assert().success();
    desk.exerciser("record hw one").write_stdin("41").assert().success();
    desk
}

#[test]
fn the_very_game_that_failed_is_played_again() {
    let desk = Desk::new();
    desk.copy("submissions/project6/bug-computer-overwrites/tictactoe.c", "work/tictactoe.c");
    let report = desk.check("project6 work");
    let failed = report.named("fail")[0].to_owned();
    let shown = stdout(
        &desk.exerciser(&format!("check project6 work --quick -v --case {failed}")).assert(),
    );
    let output = output_of(&desk, &commands(&desk, &format!("project6 {failed} work"))[0]);
    let printed = shown.lines().filter_map(|line| line.strip_prefix("           │ "));
    let mut rest = output.as_str();
    for line in printed {
        rest = rest.split_once(line.trim()).unwrap_or_else(|| panic!("{line}\n{output}")).1;
    }
    assert!(rest.len() < output.len());
}

#[test]
fn gdb_shows_the_source_and_the_variables() {
    if !have("gdb") {
        return;
    }
    let desk = recorded(
        "add.c",
        "#include <stdio.h>\nint main(void) {\n int n;\n scanf(\"%d\", &n);\n printf(\"%d\\n\", n + 1);\n}\n",
    );
    let commands = commands(&desk, "hw one add.c");
    assert_eq!(output_of(&desk, &commands[0]), "42\n");
    let session = output_of(&desk, &format!("printf 'next\\nprint n\\n' | {}", commands[1]));
    assert!(session.contains("n + 1") && session.contains("$1 = 41"), "{session}");
}

#[test]
fn a_makefiles_build_gets_debug_information_too() {
    if !have("gdb") || !have("make") {
        return;
    }
    let desk = Desk::new();
    desk.write("own/add.c", "int main(void) {\n int n = 41;\n return n - 41;\n}\n");
    desk.write("own/Makefile", "add: add.c\n\tcc -O2 add.c -o add\n");
    desk.exerciser("new hw --reference own").assert().success();
    desk.exerciser("record hw one").write_stdin("").assert().success();
    let session = format!("printf 'next\\nprint n\\n' | {}", commands(&desk, "hw one own")[1]);
    assert!(output_of(&desk, &session).contains("$1 = 41"));
}

#[test]
fn pdb_reads_the_keyboard_while_the_script_reads_the_case() {
    if !have("python3") {
        return;
    }
    let desk =
        recorded("add.py", "import random\nn = int(input())\nprint(n + random.randint(1, 1000))\n");
    let commands = commands(&desk, "hw one add.py");
    assert_eq!(output_of(&desk, &commands[0]), "179\n");
    let session = output_of(
        &desk,
        &format!("printf 'next\\nnext\\np n * 2\\ncontinue\\n' | {}", commands[1]),
    );
    assert!(session.contains("(Pdb) 82") && session.contains("179"), "{session}");
}

#[test]
fn jdb_shows_the_local_variables() {
    if !have("jdb") {
        return;
    }
    let source = "public class Add { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in).nextInt();\nSystem.out.println(n + 1);\n} }";
    let desk = recorded("Add.java", source);
    let commands = commands(&desk, "hw one Add.java");
    assert!(output_of(&desk, &commands[0]).ends_with("42\n"));
    let wait_for = |text: &str| {
        format!("for _ in $(seq 600); do grep -q '{text}' output && break; sleep 0.1; done")
    };
    let typing = format!(
        "echo stop at Add:3; echo run; {}; echo locals; {}; echo exit",
        wait_for("line=3"),
        wait_for("n = ")
    );
    assert!(output_of(&desk, &format!("({typing}) | {}", commands[1])).contains("n = 41"));
}

#[test]
fn the_copy_is_for_its_owner_alone() {
    let desk = recorded("p.c", "int main(void) { return 0; }");
    commands(&desk, "hw one p.c");
    assert!(output_of(&desk, "ls -ld exerciser-debug-*").starts_with("drwx------"));
}
