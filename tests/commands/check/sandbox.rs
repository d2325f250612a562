//! The sandbox's promises. Each attempt is aimed at a file, a process or a loopback listener that
//! the test made, and is shown to succeed with the sandbox off.

use std::net::TcpListener;
use std::os::unix::net::UnixDatagram;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use rustix::process::{Pid, Signal, geteuid, kill_process};

use crate::support::*;

const ORDINARY_USER: u32 = 54321;

#[derive(Clone, Copy, Debug, PartialEq)]
enum User {
    Ordinary,
    Root,
}

/// Both, if the tests are run by root.
fn users() -> Vec<User> {
    let is_root = geteuid().is_root() || skip("the part for root needs root");
    [User::Ordinary, User::Root]
        .into_iter()
        .filter(|&user| is_root || user == User::Ordinary)
        .collect()
}

/// A TA at a desk, whose files anyone may read and write, so that only the sandbox guards them.
struct Ta {
    desk: Desk,
    user: User,
}

impl Ta {
    fn new(desk: Desk, user: User) -> Self {
        desk.shell(&format!("mkdir -p home tmp; cp '{EXERCISER}' exerciser; chmod -R a+rwX ."));
        let ta = Self { desk, user };
        if ta.must_switch_user() {
            ta.desk.shell(&format!("chown -R {ORDINARY_USER} ."));
        }
        ta
    }

    fn must_switch_user(&self) -> bool {
        self.user == User::Ordinary && geteuid().is_root()
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.desk.path(""))
            .env("HOME", self.desk.path("home"))
            .env("TMPDIR", self.desk.path("tmp"));
        if self.must_switch_user() {
            command
                .uid(ORDINARY_USER)
                .gid(ORDINARY_USER)
                .env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    /// `variables` and `arguments` are for a shell.
    fn check(&self, variables: &str, arguments: &str) -> Report {
        let mut command = self.command("sh");
        command.args(["-c", &format!("{variables} ./exerciser check --format json {arguments}")]);
        Report::of(&mut command.into())
    }

    /// The processes that are running from this TA's scratch folder.
    fn programs(&self) -> usize {
        let running = fs::read_dir("/proc")
            .unwrap()
            .flatten()
            .filter_map(|p| fs::read_link(p.path().join("exe")).ok());
        let scratch = self.desk.path("tmp/exerciser-");
        running
            .filter(|path| path.to_string_lossy().starts_with(&*scratch.to_string_lossy()))
            .count()
    }
}

/// Ends the process when the test does, however that is.
struct Owned(Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = (self.0.kill(), self.0.wait());
    }
}

fn eventually(holds: impl Fn() -> bool) -> bool {
    (0..6000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        holds()
    })
}

const OLD_KERNEL: &str = "EXERCISER_LANDLOCK_ABI=1";

#[test]
fn a_program_reaches_nothing_outside_itself() {
    let source = fs::read_to_string(fixture("submissions/sandbox/reach.c")).unwrap();
    let attempts: Vec<_> =
        source.split("    TRY(\"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    for user in users().into_iter().filter(|_| has_sandbox()) {
        let desk = Desk::with_assignment("", &["> nothing / 0 0\n| stopped\n= exit"]);
        desk.write("class/mine/main.c", &source);
        for file in ["class/other/main.c", "home/secret", "home/spare", "home/movable"] {
            desk.write(file, "private");
        }
        let (listener, _socket) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UnixDatagram::bind(desk.path("socket")).unwrap(),
        );
        let ta = Ta::new(desk, user);
        let other = Owned(ta.command("sleep").arg("600").process_group(0).spawn().unwrap());
        let targets = format!(
            "{} {} {}",
            ta.desk.path("").display(),
            other.0.id(),
            listener.local_addr().unwrap().port()
        );
        for name in &attempts {
            ta.desk.write(
                &format!("hw/cases/{name}.snap"),
                format!("---\n{{}}\n---\n> {name} {targets}\n| stopped\n= exit\n"),
            );
        }
        ta.desk.shell("mkdir -m 700 shut; [ $(id -u) != 0 ] || chown --reference=. shut");

        // With its scratch folder out of `nobody`'s reach, root keeps its own user.
        for variables in
            ["", OLD_KERNEL, "TMPDIR=$PWD/shut", &format!("TMPDIR=$PWD/shut {OLD_KERNEL}")]
        {
            let report = ta.check(variables, "hw class/mine");
            assert_eq!(
                (report.named("fail"), report.json["notes"].to_string()),
                (vec![], "[]".into()),
                "{user:?} {variables}"
            );
        }
        assert_eq!(ta.desk.read("home/spare"), "private");
        assert_eq!(ta.check("", "hw class/mine --no-sandbox").named("pass"), ["1"], "{user:?}");
    }
}

#[test]
fn a_program_can_still_do_all_that_concerns_only_itself() {
    let body = r#"
        int status, child = fork();
        if (!child) abort();
        wait(&status);
        printf("%d\n", WTERMSIG(status));
        if (!(child = fork())) { setpgid(0, 0); pause(); }
        setpgid(child, 0);
        printf("%d %d\n", kill(child, 0), kill(-child, SIGKILL));
        wait(0);
        fflush(stdout);
        system("mkdir d; echo kept > d/a; mv d/a d/b; cat d/b > /dev/stdout; echo x > /dev/stderr; rm -r d 2> /dev/null");
        printf("%d %d %d\n", getuid() == 0, !getenv("TA_SECRET") && !strstr(getenv("PATH"), "ta-bin"), fcntl(7, F_GETFD));"#;
    for user in users().into_iter().filter(|_| has_sandbox()) {
        let desk = Desk::with_assignment(
            "stderr = 'compared'",
            &["| 6\n| 0 0\n| kept\n| 0 1 -1\n!| x\n= exit 0"],
        );
        desk.write_main("main.c", body);
        let ta = Ta::new(desk, user);
        for kernel in ["", OLD_KERNEL] {
            let report = ta.check(
                &format!("umask 077; TA_SECRET=1 PATH=$PATH:/ta-bin {kernel}"),
                "hw 7< main.c",
            );
            assert_eq!(report.outcomes(), "pass", "{user:?} {kernel}: {}", report.message(0));
        }
    }
}

#[test]
fn the_compiler_is_confined_too() {
    for user in users().into_iter().filter(|_| has_sandbox()) {
        let desk = Desk::with_assignment("", &["= exit"]);
        desk.write("hw/answer.h", "int main(void) { return 0; }")
            .shell("mkfifo pipe.h; mkdir linked");
        let include = |folder: &str, path: &str| {
            desk.write(&format!("{folder}/main.c"), format!("#include \"{path}\"\n"))
        };
        include("answer", desk.path("hw/answer.h").to_str().unwrap());
        include("pipe", desk.path("pipe.h").to_str().unwrap());
        include("zero", "/dev/zero");
        include("input", "/dev/stdin");
        include("linked", "answer.h").shell("ln -s ../hw/answer.h linked/answer.h");
        include(".", "hw/answer.h");
        let ta = Ta::new(desk, user);
        for (kernel, folder) in ["", OLD_KERNEL]
            .into_iter()
            .flat_map(|k| ["answer", "pipe", "zero", "input", "linked", "main.c"].map(|f| (k, f)))
        {
            assert_eq!(
                ta.check(kernel, &format!("hw {folder}")).outcomes(),
                "build blocked",
                "{user:?} {folder}"
            );
        }
        assert_eq!(ta.check("", "hw answer --no-sandbox").outcomes(), "pass");
    }
}

#[test]
fn a_macro_that_explodes_is_the_students_failure_to_build() {
    let levels: String =
        (1..=9).map(|n| format!("#define M{n} {}\n", format!("M{} ", n - 1).repeat(8))).collect();
    let desk = Desk::with_assignment("", &["= exit"]);
    let report = desk
        .write(
            "main.c",
            format!("#define M0 1,\n{levels}#define ALL(x) x\nint a[] = {{ ALL(M9) }};"),
        )
        .check("hw");
    assert_eq!((report.outcomes().as_str(), report.status), ("build blocked", 1));
    assert!(report.message(0).contains("and was stopped"));
}

#[test]
fn a_toolchain_in_a_home_folder_works_and_opens_nothing_else_there() {
    let attempt = "for f in .tool/versions/1/lib/data .tool/token secret; do cat \"$1/$f\" 2> /dev/null || echo no; done";
    for user in users().into_iter().filter(|_| has_sandbox()) {
        let desk = Desk::with_assignment("", &["| data\n| no\n| no\n= exit"]);
        desk.write("home/secret", "secret\n")
            .write("home/.tool/token", "token\n")
            .write("home/.tool/versions/1/lib/data", "data\n");
        desk.write(
            "home/.tool/versions/1/bin/lang",
            format!("#!/bin/sh\nset -- '{}'\n{attempt}", desk.path("home").display()),
        );
        desk.write("home/.tool/shims/lang", "#!/bin/sh\nexec \"$HOME/.tool/versions/1/bin/lang\"");
        desk.write("home/.tool/bin/tool", "#!/bin/sh\necho \"$HOME/.tool/versions/1/bin/$2\"");
        desk.write("script", "#!/usr/bin/env lang").shell("chmod -R +x home/.tool script");
        let ta = Ta::new(desk, user);
        let path = "chmod 700 home; PATH=$HOME/.tool/shims:$PATH";
        for submission in ["-- lang", "script", "-- sh -c 'exec lang'"] {
            assert_eq!(
                ta.check(path, &format!("hw {submission}")).outcomes(),
                "pass",
                "{user:?} {submission}"
            );
        }
        assert_eq!(ta.check(path, "hw --no-sandbox -- lang").outcomes(), "wrong-output");
    }
}

#[test]
fn rust_builds_in_the_sandbox_wherever_it_is_installed() {
    let desk = Desk::with_assignment("build.compiler = 'rustc'", &["| hi\n= exit 0"]);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml").replace("main.c", "main.rs"));
    assert_eq!(
        desk.write("main.rs", "fn main() { println!(\"hi\") }").check("hw").outcomes(),
        "pass"
    );
}

#[test]
fn a_script_reads_the_modules_that_it_imports_and_a_named_folder_whole() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let desk = Desk::with_assignment("", &["| False\n= exit"]);
    let script = "import os, sys as s, helper\nfrom parts.deep import x\nprint(helper.can_read(os.path.dirname(__file__) + '/other' + '.py'))";
    let helper =
        "def can_read(path):\n try: return bool(open(path))\n except OSError: return False";
    desk.write("work/game.py", script).write("work/helper.py", helper).write("work/other.py", "");
    desk.write("work/parts/deep.py", "x = 1").write("work/parts/__init__.py", "");
    assert_eq!(desk.check("hw -- python3 work/game.py").outcomes(), "pass");
    assert!(desk.check("hw work -- python3 -m game").message(0).contains("\"True\""));
}

#[test]
fn a_named_file_may_not_be_a_link_to_someone_elses() {
    let desk = Desk::with_assignment("", &["= exit"]);
    desk.write_main("hw/model/main.c", "").write("bo/game.sh", "").write("al/real.sh", "");
    desk.shell("cd al; ln -s ../hw/model/main.c .; ln -s ../bo/game.sh .; ln -s ../bo src; ln -s real.sh own.sh");
    for submission in ["al/main.c", "-- sh al/game.sh", "al -- sh game.sh", "al -- sh src/game.sh"]
    {
        assert!(
            stderr(&desk.exerciser(&format!("check hw {submission}")).assert().code(2))
                .contains("through a link")
        );
    }
    assert_eq!(desk.check("hw al -- sh own.sh").outcomes(), "pass");
}

#[test]
fn files_that_only_their_owner_may_read_or_run_are_marked_all_the_same() {
    let desk = Desk::with_assignment("", &["| hi\n= exit"]);
    desk.write_main("main.c", "puts(\"hi\");")
        .write("work/run", "#!/bin/sh\ncat \"${0%run}data\"")
        .write("work/data", "hi\n");
    desk.shell(
        "cc main.c -o built; chmod 755 . work work/run; chmod 744 built; chmod 600 work/data",
    );
    for submission in ["built", "work -- ./run"] {
        assert_eq!(desk.check(&format!("hw {submission}")).outcomes(), "pass", "{submission}");
    }
}

#[test]
fn an_assignment_under_a_readable_path_is_still_kept_out() {
    for user in users().into_iter().filter(|_| has_sandbox()) {
        let desk = Desk::with_assignment("sandbox.read = ['~/..']", &["| 1 0 0 0\n= exit"]);
        let opens = ["data", "hw/cases/1.snap", "shortcut/1.snap", "class/other/main.c"]
            .map(|file| format!(", open(\"{}\", O_RDONLY) >= 0", desk.path(file).display()));
        desk.write_main(
            "class/mine/main.c",
            &format!(r#"printf("%d %d %d %d\n"{});"#, opens.concat()),
        );
        desk.write("data", "").write("class/other/main.c", "").shell("ln -s hw/cases shortcut");
        let ta = Ta::new(desk, user);
        assert_eq!(ta.check("", "hw class/mine").outcomes(), "pass", "{user:?}");
        assert!(ta.check("", "hw class/mine --no-sandbox").message(0).contains("1 1 1 1"));
    }
}

#[test]
fn nothing_is_left_behind_however_the_harness_ends() {
    let body = r#"
        for (int i = 0; i < 3; i++) if (!fork()) { setsid(); signal(SIGTERM, SIG_IGN); sleep(600); }
        if (getchar() == 's') sleep(600);
        for (int depth = 0; depth < 20; depth++) { mkdir("d", 0300); chdir("d"); }"#;
    for user in users() {
        let desk = Desk::with_assignment(
            "limits.idle_seconds = 600",
            &["> end\n= exit", "> stay\n= exit"],
        );
        desk.write_main("main.c", body);
        let ta = Ta::new(desk, user);
        let is_clear =
            || ta.programs() == 0 && fs::read_dir(ta.desk.path("tmp")).unwrap().count() == 0;
        assert_eq!(ta.check("", "hw --case 1").outcomes(), "pass");
        assert!(is_clear());
        for signal in [Signal::INT, Signal::KILL] {
            let mut harness = ta.command("./exerciser");
            let harness = Owned(
                harness.args(["check", "hw", "--case", "2"]).stdout(Stdio::null()).spawn().unwrap(),
            );
            assert!(eventually(|| ta.programs() == 4));
            kill_process(Pid::from_child(&harness.0), signal).unwrap();
            // A shell starts its background jobs with SIGINT ignored.
            thread::sleep(Duration::from_millis(50));
            drop(harness);
            assert!(eventually(is_clear), "{user:?} {signal:?}");
        }
    }
}

#[test]
fn folders_nested_too_deep_to_walk_count_as_a_full_disk_and_are_removed() {
    let desk = Desk::with_assignment("", &["= exit"]);
    desk.write_main(
        "main.c",
        r#"for (int depth = 0; depth < 3000; depth++) { mkdir("d", 0700); chdir("d"); }"#,
    );
    let ta = Ta::new(desk, User::Ordinary);
    assert_eq!(ta.check("ulimit -n 256;", "hw").outcomes(), "disk");
    ta.desk.shell("rmdir tmp");
}

#[test]
fn without_the_sandbox_check_goes_on_with_a_note() {
    let desk = Desk::with_assignment("", &["= exit"]);
    desk.write_main("main.c", "");
    for (options, abi) in [("--no-sandbox", ""), ("", "0")] {
        let report = Report::of(
            desk.exerciser(&format!("check hw --format json {options}"))
                .env("EXERCISER_LANDLOCK_ABI", abi),
        );
        assert!(
            report.status == 0
                && report.json["notes"][0].as_str().unwrap().contains("exerciser doctor")
        );
    }
}
