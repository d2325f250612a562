//! Typing only when the program asks, however it asks.

use crate::support::*;

const GREETING: &str = ": Name?\\s\n> Jo\n| Hi Jo\n: Name?\\s\n> Al\n| Hi Al\n= exit";

const SELECT: &str = "
    #include <sys/select.h>
    #define TYPED_WITHIN(us) select(1, &(fd_set){{1}}, 0, 0, &(struct timeval){0, us})
";

/// The outcome for a C program that greets twice, and reads each name into `name` like this.
fn greet_in_c(setup: &str, read: &str) -> String {
    let body = format!(
        r#"{setup}
        for (int i = 0; i < 2; i++) {{
            char name[9] = "";
            printf("Name? "); fflush(stdout);
            {read}
            printf("Hi %.2s\n", name);
        }}"#
    );
    Desk::with_assignment("", &[GREETING]).write_main("main.c", &body).outcomes("hw")
}

#[test]
fn every_way_of_reading_in_c_is_noticed() {
    let ways = [
        ("", r#"scanf("%8s", name);"#),
        ("", "for (int n = 0; read(0, name + n, 1) == 1 && name[n] != '\\n'; n++);"),
        ("int copy = dup(0);", "read(copy, name, 8);"),
        ("int copy = dup(0);", "read(copy, name, 1); usleep(30000); read(copy, name + 1, 7);"),
        ("struct pollfd in = {0, POLLIN};", "poll(&in, 1, -1); read(0, name, 8);"),
        ("struct pollfd in = {0, POLLIN};", "while (!poll(&in, 1, 50)); read(0, name, 8);"),
        (SELECT, "while (!TYPED_WITHIN(1000)); read(0, name, 8);"),
        (SELECT, "if (TYPED_WITHIN(900000)) read(0, name, 8);"),
        ("if (fork()) { wait(0); return 0; }", "read(0, name, 8);"),
    ];
    for (setup, read) in ways {
        assert_eq!(greet_in_c(setup, read), "pass", "{read}");
    }
}

#[test]
fn a_wait_for_something_else_is_not_a_request_for_input() {
    let waits = [
        "usleep(100000);",
        "poll(0, 0, 100);",
        "int ends[2]; pipe(ends); if (!fork()) { for (int i = 0; i < 40; i++) if (fork()) { wait(0); usleep(3000); } else _exit(0); _exit(0); }
         close(ends[1]); struct pollfd child = {ends[0], POLLIN}; poll(&child, 1, -1);",
        "read(0, name, 0);",
        "while (TYPED_WITHIN(15000)) read(0, name, 8);",
        r#"FILE *child = popen("sleep 0.1", "r"); fgetc(child); pclose(child);"#,
        "int ends[2], terminal = dup(0); pipe(ends); write(ends[1], \"x\", 1);
         dup2(ends[0], 0); read(0, name, 1); dup2(terminal, 0);",
    ];
    for wait in waits {
        let body = format!(
            r#"char name[9]; {wait} puts("ready"); read(0, name, 8); {{ {wait} }} puts("done");"#
        );
        let body = format!("{SELECT}{body}");
        let desk = Desk::with_assignment("", &["| ready\n> x\n| done\n= exit"]);
        assert_eq!(desk.write_main("main.c", &body).outcomes("hw"), "pass", "{wait}");
    }
}

#[test]
fn a_read_that_signals_keep_interrupting_gets_one_line() {
    let timer = "signal(SIGURG, (void (*)(int))getpid); int parent = getpid();
                 if (!fork()) for (int n = 0; n < 300; n++) { kill(parent, SIGURG); usleep(100); }
                 if (getpid() != parent) return 0;";
    assert_eq!(greet_in_c(timer, "while (read(0, name, 8) < 0);"), "pass");
}

#[test]
fn other_languages_are_played_alike() {
    let programs = [
        ("python3", "hi.py", "for _ in 1, 2: print('Hi', input('Name? '))"),
        ("bash", "hi.sh", "for _ in 1 2; do read -p 'Name? ' name; echo Hi $name; done"),
        (
            "node",
            "hi.js",
            "const lines = require('readline').createInterface(process.stdin, process.stdout);
             const ask = then => lines.question('Name? ', name => { console.log('Hi ' + name); then(); });
             ask(() => ask(() => process.exit()));",
        ),
        (
            "java",
            "Hi.java",
            r#"class Hi { public static void main(String[] a) {
                 var in = new java.util.Scanner(System.in);
                 for (int i = 0; i < 2; i++) { System.out.print("Name? "); System.out.println("Hi " + in.next()); }
               } }"#,
        ),
    ];
    for (language, file, source) in programs.into_iter().filter(|(language, ..)| have(language)) {
        let desk = Desk::with_assignment("", &[GREETING]);
        assert_eq!(
            desk.write(file, source).outcomes(&format!("hw -- {language} {file}")),
            "pass",
            "{language}"
        );
    }
}

#[test]
fn an_unflushed_prompt_is_a_slip() {
    let desk = Desk::with_assignment("", &[GREETING]);
    let body = r#"for (int i = 0; i < 2; i++) { char name[9]; printf("Name? "); read(0, name, 8); printf("Hi %.2s\n", name); }"#;
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "slip");
    assert!(desk.check("hw").message(0).contains("an unflushed prompt"));
}

#[test]
fn any_bytes_pass_through_the_terminal_both_ways() {
    let desk = Desk::with_assignment(
        "",
        &[r"> \x00\x03\x7f\x15\x11\r\e\xff
>: no newline
^D
| \x00\x03\x7f\x15\x11\r\e\xff
: no newline
= exit 0"],
    );
    let body =
        "char all[99]; int n = fread(all, 1, 99, stdin); fwrite(all, 1, n, stdout); return 0;";
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}

#[test]
fn the_end_of_input_is_given_to_every_later_read() {
    let desk = Desk::with_assignment("", &["^D\n| 0 0\n= exit"]);
    let body =
        r#"char c; int first = read(0, &c, 1); printf("%d %d\n", first, (int)read(0, &c, 1));"#;
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}

#[test]
fn stderr_is_shown_merged_or_compared() {
    let cases = ["| out\n= exit", "| out\n| err\n= exit", "| out\n!| err\n= exit"];
    let outcomes = |setting: &str, cases: &[&str]| {
        let desk = Desk::with_assignment(setting, cases);
        desk.write_main("main.c", r#"puts("out"); fputs("err\n", stderr);"#).outcomes("hw")
    };
    assert_eq!(outcomes("", &cases[..2]), "pass wrong-output");
    assert_eq!(outcomes("stderr = 'merged'", &cases[..2]), "wrong-output pass");
    assert_eq!(outcomes("stderr = 'compared'", &cases), "wrong-output wrong-output pass");
}

#[test]
fn written_files_and_exit_statuses_are_judged() {
    let cases = [
        "@ out.txt\n| saved {{/[0-9]+/}}\n= exit 3",
        "@ out.txt\n| lost 7\n= exit",
        "@ other.txt\n= exit",
        "@ link\n...\n= exit",
        "= exit 0",
    ];
    let body =
        r#"fputs("saved 7\n", fopen("out.txt", "a")); symlink("/etc/passwd", "link"); return 3;"#;
    let outcomes = Desk::with_assignment("", &cases).write_main("main.c", body).outcomes("hw");
    assert_eq!(outcomes, "pass wrong-output wrong-output wrong-output exit-status");
}

#[test]
fn no_case_finds_what_an_earlier_one_left() {
    let source = r#"#include <dirent.h>
        #include <fcntl.h>
        #include <poll.h>
        #include <stdio.h>
        #include <sys/file.h>
        #include <sys/stat.h>
        #include <termios.h>
        #include <unistd.h>
        int main(int count, char **arguments) {
            struct termios modes;
            struct pollfd typed = {0, POLLIN};
            char keys[9], deed = arguments[1][0];
            int entries = 0, again = open("/dev/stdin", O_RDONLY);
            for (DIR *folder = opendir("."); readdir(folder);) entries++;
            struct stat folder;
            stat(".", &folder);
            entries += folder.st_size > 4096;
            tcgetattr(0, &modes);
            printf("%d %d %d ", entries, poll(&typed, 1, 0), fcntl(0, F_GETFL) & O_NONBLOCK);
            printf("%d %d\n", flock(again, LOCK_EX | LOCK_NB), modes.c_lflag == ICANON && !modes.c_oflag);
            close(again);
            printf("%d\n", (int)read(0, keys, deed == 'u' ? 1 : 9));
            if (deed == 'f') fopen("left", "w");
            for (int n = 0; deed == 'g' && n < 1200; n++) {
                char name[99];
                sprintf(name, "%50d", n % 600);
                n < 600 ? close(creat(name, 0600)) : unlink(name);
            }
            if (deed == 'l') flock(0, LOCK_EX);
            if (deed == 'n') fcntl(0, F_SETFL, O_NONBLOCK);
            if (deed == 'm') modes.c_lflag = ECHO, modes.c_oflag = OPOST | ONLCR, tcsetattr(0, TCSANOW, &modes);
            while (deed == 'p') puts("more");
        }"#;
    let deeds = ["files", "grow", "lock", "nonblocking", "modes", "unread", "print", "rest"];
    let cases = deeds.map(|deed| {
        let read = if deed == "unread" { 1 } else { 4 };
        format!("$ {deed}\n| 2 0 0 0 1\n> abc\n| {read}\n= stop")
    });
    let desk = Desk::with_assignment("", &cases.each_ref().map(String::as_str));
    assert_eq!(desk.write("main.c", source).outcomes("hw --jobs 1"), ["pass"; 8].join(" "));
}

#[test]
fn a_program_may_print_more_than_the_terminal_holds_before_each_read() {
    let case = "...\n| ready\n> a\n...\n| ready\n> b\n= exit";
    let body = r#"for (int i = 0; i < 2; i++) {
        for (int line = 0; line < 3000; line++) printf("%99d\n", line);
        puts("ready"); scanf("%*s");
    }"#;
    let desk = Desk::with_assignment("limits.output_bytes = 1e6", &[case]);
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}

#[test]
fn a_program_that_reads_without_blocking_loses_no_output() {
    let body = r#"fcntl(0, F_SETFL, O_NONBLOCK);
        for (int line = 0; line < 3000; line++) if (printf("%99d\n", line) < 0) return 1;"#;
    let desk = Desk::with_assignment("limits.output_bytes = 1e6", &["...\n= exit 0"]);
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}

#[test]
fn the_rest_of_a_half_read_line_is_not_typed_twice() {
    let body = r#"
        #include <termios.h>
        struct termios modes;
        char key;
        read(dup(0), &key, 1);
        tcgetattr(0, &modes), modes.c_lflag |= ECHO, tcsetattr(0, TCSANOW, &modes);
        usleep(30000);
        printf("%c\n", key);"#;
    let desk = Desk::with_assignment("", &["> abc\n| a\n= exit"]);
    assert_eq!(desk.write_main("main.c", body).outcomes("hw"), "pass");
}

#[test]
fn a_program_that_was_just_copied_can_be_run_while_other_jobs_start() {
    let desk = Desk::with_assignment("", &["| ok\n= exit 0"; 16]);
    let recipe = "[[programs]]\nbuild = 'cc main.c -o game'\nrun = 'sh -c ./game'";
    let manifest = desk.read("hw/assignment.toml").replace("[[programs]]", recipe);
    desk.write("hw/assignment.toml", manifest)
        .write_main("main.c", r#"static char large[3000000] = "ok"; puts(large);"#);
    for _ in 0..8 {
        assert_eq!(desk.outcomes("hw --jobs 16"), ["pass"; 16].join(" "));
    }
}
