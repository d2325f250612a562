//! Pinned random numbers in Python, Java and C++.

use crate::support::{Desk, have};

/// An assignment made from `source`, and the lines that its one case expects.
fn recorded(file: &str, source: &str) -> (Desk, Vec<String>) {
    let desk = Desk::new();
    desk.write(file, source).exerciser(&format!("new hw --reference {file}")).assert().success();
    assert!(desk.read("hw/assignment.toml").contains("pin_rand = true"));
    desk.exerciser("record hw 1").write_stdin("").assert().success();
    let case = desk.read("hw/cases/1.snap");
    let lines = case.lines().filter_map(|line| line.strip_prefix("| ")).map(String::from).collect();
    (desk, lines)
}

#[test]
fn python_draws_as_if_seeded_and_honours_a_seed_that_is_not_the_time() {
    if !have("python3") {
        return;
    }
    let source = "import random\nprint(random.randint(1, 1000))\nrandom.seed(42)\nprint(random.randint(1, 1000))\n";
    let (desk, lines) = recorded("dice.py", source);
    assert_eq!(lines, ["138", "655"]);
    let other = "from random import *\nimport time\nseed(time.time())\nprint(Random().randrange(1000) + 1)\nprint(Random(42).randint(1, 1000))\n";
    let report = desk.write("work/dice.py", other).check("hw work");
    assert_eq!((report.outcomes(), report.notes()), ("pass".into(), String::new()));
    desk.write("work/dice.py", other.replace("time.time()", "time.time_ns() % 1000"));
    assert_eq!(desk.check("hw -- python3 work/dice.py").outcomes(), "pass");
}

#[test]
fn javas_generators_share_one_sequence_and_a_seed_is_honoured() {
    if !have("javac") {
        return;
    }
    let program = |first: &str| {
        format!(
            "import java.util.*;\npublic class Dice {{ public static void main(String[] a) {{\n\
             for (int i = 0; i < 3; i++) System.out.println({first});\n\
             System.out.println(new Random(42).nextInt(1000));\n\
             List<Integer> all = Arrays.asList(1, 2, 3, 4, 5, 6); Collections.shuffle(all); System.out.println(all); }} }}"
        )
    };
    let (desk, lines) = recorded("Dice.java", &program("new Random().nextInt(1000) + 1"));
    assert_ne!(lines[0], lines[1]);
    assert_eq!(lines[3], "130");
    let other = program(
        "i == 0 ? (int) (Math.random() * 1000) + 1 : new Random(System.currentTimeMillis()).nextInt(1, 1001)",
    );
    let report = desk.write("work/Dice.java", other).check("hw work");
    assert_eq!((report.outcomes(), report.notes()), ("pass".into(), String::new()));

    let broken = desk.write("work/Dice.java", program("Math.random() +")).check("hw work");
    assert!(broken.message(0).contains("Math.random() +"), "{}", broken.message(0));
}

#[test]
fn a_random_device_follows_the_seed() {
    if !have("c++") {
        return;
    }
    let source = "#include <iostream>\n#include <random>\nint main() { std::random_device d; std::cout << d() / 2 << '\\n'; }";
    assert_eq!(recorded("dice.cpp", source).1, ["1804289383"]);
}

#[test]
fn a_seed_that_a_c_program_reads_is_not_pinned_away() {
    let source = "#include <stdio.h>\n#include <stdlib.h>\n\
        int main(void) { unsigned seed; scanf(\"%u\", &seed); srand(seed); printf(\"%d\\n\", rand()); }";
    let desk = Desk::new();
    desk.write("dice.c", source).exerciser("new hw --reference dice.c").assert().success();
    desk.exerciser("record hw 1").write_stdin("42").assert().success();
    desk.write("work/dice.c", source.replace("srand(seed);", ""));
    assert_eq!(desk.check("hw work").outcomes(), "wrong-output");
}
