//! A runtime that is started once must give just what a new one would, and keep its users apart.

use std::collections::BTreeSet;

use crate::support::*;

const JAVA: &str = "build = 'javac Main.java'\nrun = 'java Main'";

/// Each case types its number, and expects `ok`.
fn cases(count: usize) -> Vec<String> {
    (1..=count).map(|number| format!("> {number}\n| ok\n= exit")).collect()
}

fn desk_for(file: &str, keys: &str, settings: &str, count: usize) -> Desk {
    let cases = cases(count);
    Desk::with_program(settings, file, keys, &cases.iter().map(String::as_str).collect::<Vec<_>>())
}

/// With one job, so that each case follows the last in the same resident.
fn same_both_ways(desk: &Desk) -> Report {
    let [quick, plain] = ["", "plain"].map(|start| {
        let mut check = desk.exerciser("check hw --all --quick --jobs 1 --format json");
        Report::of(check.env("EXERCISER_START", start))
    });
    assert_eq!(quick.json, plain.json);
    quick
}

fn java(members: &str, body: &str) -> String {
    format!(
        "import java.io.*; import java.util.*;\npublic class Main {{ {members}\n\
         public static void main(String[] words) throws Exception {{\n\
         Scanner in = new Scanner(System.in); int n = in.nextInt();\n{body}\n}} }}"
    )
}

#[test]
fn a_python_case_leaves_nothing_for_the_next_and_its_trouble_is_its_own() {
    if !have("python3") {
        return;
    }
    let desk = desk_for("main.py", "run = 'python3 main.py'", "limits.cpu_seconds = 0.5", 9);
    desk.write(
        "main.py",
        "import os, sys, threading, time\nn = int(input())\n\
         assert not hasattr(os, 'seen') and not os.path.exists('left')\n\
         os.seen = open('left', 'w')\n\
         if n == 2: print('ok'); sys.exit(3)\n\
         if n == 3: os.abort()\n\
         if n == 5: threading.Thread(target=time.sleep, args=[60], daemon=True).start()\n\
         if n == 6: input()\n\
         while n == 8: pass\nprint('ok')",
    );
    assert_eq!(same_both_ways(&desk).outcomes(), "pass pass crash pass pass slip pass time pass");
}

#[test]
fn a_python_file_that_is_never_closed_is_still_written() {
    if !have("python3") {
        return;
    }
    let desk = Desk::with_python("", &[]);
    let program = "import io, sys, typing\nclass Node:\n    def up(self): return out\ntyping.List[Node]\n\
        out = open('out.txt', 'w'); out.write('kept')\n\
        screen = io.TextIOWrapper(sys.stdout.buffer); screen.write('shown')";
    desk.write("main.py", program).exerciser("new made --reference main.py").assert().success();
    desk.exerciser("record made one").write_stdin("").assert().success();
    let case = desk.read("made/cases/one.snap");
    assert!(case.contains("kept") && case.contains("shown"), "{case}");
}

#[test]
fn a_java_case_leaves_nothing_for_the_next_and_its_trouble_is_its_own() {
    if !have("javac") {
        return;
    }
    let desk = desk_for("Main.java", JAVA, "limits.idle_seconds = 0.3", 9);
    let body = r#"
        if (++calls > 1 || !new File("left").createNewFile() || System.getProperty("left") != null) return;
        System.setProperty("left", "yes");
        in.close();
        if (n == 2) try { System.out.println("ok"); System.exit(0); } finally { System.out.println("no"); }
        if (n == 3) throw new IllegalStateException("three");
        if (n == 8) Thread.sleep(60000);
        System.out.println("ok");
        if (n == 4) System.setOut(null);
        if (n == 6) System.out.close();"#;
    desk.write("Main.java", java("static int calls;", body));
    assert_eq!(same_both_ways(&desk).outcomes(), "pass pass crash pass pass pass pass time pass");

    let thread = r#"if (n == 2) new Thread(() -> { while (true) java.util.concurrent.locks.LockSupport.park(); }).start();
        System.out.println("ok");"#;
    let desk = desk_for("Main.java", JAVA, "limits.idle_seconds = 0.3", 3);
    assert_eq!(
        same_both_ways(desk.write("Main.java", java("", thread))).outcomes(),
        "pass time pass"
    );
}

#[test]
fn each_case_draws_from_its_own_seed() {
    if !have("javac") || !have("python3") {
        return;
    }
    let draws_in_java = java("", "System.out.println(new Random().nextInt(1000000));");
    let draws_in_python = "import random\ninput()\nprint(random.randrange(1000000))".to_owned();
    for (file, keys, program) in [
        ("Main.java", JAVA, draws_in_java),
        ("main.py", "run = 'python3 main.py'", draws_in_python),
    ] {
        let desk = desk_for(file, keys, "pin_rand = true\ncases.2.seed = 7", 3);
        let report = same_both_ways(desk.write(file, program));
        assert_eq!(report.message(0).replace("typed 1", "typed 3"), report.message(2));
        assert_ne!(report.message(0).replace("typed 1", "typed 2"), report.message(1));
    }
}

#[test]
fn a_jvm_serves_one_students_public_cases_or_their_hidden_ones() {
    if !have("javac") || !has_sandbox() {
        return;
    }
    let desk = desk_for("Main.java", JAVA, "", 4);
    desk.write("hw/assignment.toml", desk.read("hw/assignment.toml") + "public = ['1', '3']\n");
    let own_process = r#"System.out.println(new File("/proc/self").getCanonicalFile().getName());"#;
    for student in ["ann", "bo"] {
        desk.write(
            &format!("class/{student}/Main.java"),
            java(&format!("int {student};"), own_process),
        );
    }
    desk.exerciser("grade hw class --out marks --jobs 1 --show-hidden").assert().success();
    let number = regex::Regex::new("[0-9]{2,}").unwrap();
    let mut all = BTreeSet::new();
    for student in ["ann", "bo"] {
        let json =
            serde_json::from_str(&desk.read(&format!("marks/students/{student}.json"))).unwrap();
        let report = Report { json, status: 0 };
        let processes =
            [0, 1, 2, 3].map(|row| number.find(report.message(row)).unwrap().as_str().to_owned());
        assert_eq!(processes[..2], processes[2..]);
        all.extend(processes);
    }
    assert_eq!(all.len(), 4);
}

#[test]
fn python_forks_from_one_that_has_started() {
    if !have("python3") || !has_sandbox() {
        return;
    }
    let desk = desk_for("main.py", "run = 'python3 main.py'", "", 1);
    desk.write("main.py", "input()\nprint('ok' if __import__('gc').get_freeze_count() else 'new')");
    assert_eq!(desk.check("hw").outcomes(), "pass");
}

#[test]
fn the_compiler_that_stays_knows_nothing_of_the_last_student() {
    if !have("javac") {
        return;
    }
    let desk = desk_for("Main.java", JAVA, "", 1);
    let uses_helper = java("", "System.out.println(Helper.WORD);");
    desk.write("class/ann/Main.java", &uses_helper).write("class/bo/Main.java", &uses_helper);
    desk.write("class/ann/Helper.java", r#"class Helper { static final String WORD = "ok"; }"#);
    desk.exerciser("grade hw class --out marks --jobs 1").assert().success();
    assert!(desk.read("marks/feedback/ann.txt").contains("10 of 10"));
    assert!(desk.read("marks/feedback/bo.txt").contains("cannot find symbol"));
}
