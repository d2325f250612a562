//! A course's own 30 tests, against their framework alone.

use std::fs;
use std::process::{Command, Stdio};

use crate::baselines::seconds;
use crate::games::write;
use crate::languages::{real_python, with_cache};

const TESTS: usize = 30;
const STUDENTS: usize = 20;
const PYTHON: (&str, &str) = ("m.py", "def twice(n):\n    return 2 * n  # @\n");
const JAVA: (&str, &str) =
    ("M.java", "public class M { static int twice(int n) { return 2 * n; } } // @\n");
/// As Debian installs them, with what JUnit 5's own launcher needs.
const JARS: &str = "junit4 hamcrest junit-jupiter-api junit-jupiter-engine junit-platform-commons junit-platform-console \
    junit-platform-engine junit-platform-launcher junit-platform-reporting opentest4j apiguardian-api picocli \
    opentest4j-reporting-events opentest4j-reporting-schema";

struct Framework {
    name: &'static str,
    aim: f64,
    /// `@` stands for a student's number.
    solution: (&'static str, &'static str),
    suite: &'static str,
    /// What comes before the tests, each of them, and what comes after. `#` stands for a test's number.
    parts: [&'static str; 3],
    command: &'static str,
}

const FRAMEWORKS: [Framework; 4] = [
    Framework {
        name: "unittest",
        aim: 3.0,
        solution: PYTHON,
        suite: "test_m.py",
        parts: [
            "import unittest, m\nclass T(unittest.TestCase):\n",
            "    def test_#(self): self.assertEqual(m.twice(#), # + #)\n",
            "",
        ],
        command: "$PYTHON -B -m unittest",
    },
    Framework {
        name: "pytest",
        aim: 1.5,
        solution: PYTHON,
        suite: "test_m.py",
        parts: ["import m\n", "def test_#(): assert m.twice(#) == # + #\n", ""],
        command: "$PYTHON -B -m pytest",
    },
    Framework {
        name: "junit4",
        aim: 1.5,
        solution: JAVA,
        suite: "MTest.java",
        parts: [
            "import org.junit.*;\npublic class MTest {\n",
            "@Test public void test#() { Assert.assertEquals(# + #, M.twice(#)); }\n",
            "}",
        ],
        command: "javac *.java && java org.junit.runner.JUnitCore MTest",
    },
    Framework {
        name: "junit5",
        aim: 1.5,
        solution: JAVA,
        suite: "MTest.java",
        parts: [
            "import org.junit.jupiter.api.*;\nclass MTest {\n",
            "@Test void test#() { Assertions.assertEquals(# + #, M.twice(#)); }\n",
            "}",
        ],
        command: "javac *.java && java org.junit.platform.console.ConsoleLauncher -c MTest",
    },
];

pub fn against_frameworks() {
    for framework @ Framework {
        name,
        aim,
        solution: (file, solution),
        suite,
        parts: [head, test, tail],
        ..
    } in &FRAMEWORKS
    {
        let tests: String =
            (0..TESTS).map(|number| test.replace('#', &number.to_string())).collect();
        write(&format!("{name}/project/{suite}"), format!("{head}{tests}{tail}"));
        write(&format!("{name}/project/{file}"), solution);
        for student in 0..STUDENTS {
            write(
                &format!("{name}/class/s{student}/{file}"),
                solution.replace('@', &student.to_string()),
            );
        }
        let cache = format!("{name}/cache");
        with_cache(&format!("new {name}/hw --reference {name}/project"), &cache);
        println!(
            "{TESTS} tests, against {name} alone (aim: at most {aim} for one, and 0.6 for {STUDENTS})"
        );
        let check = || with_cache(&format!("check {name}/hw {name}/class/s0"), &cache);
        crate::compare("one check", 5, check, || framework.alone(0));
        let looped = (0..STUDENTS).map(|student| framework.alone(student)).sum();
        crate::report(
            "a class",
            with_cache(&format!("grade {name}/hw {name}/class --out {name}/marks"), &cache),
            looped,
        );
    }
}

impl Framework {
    fn alone(&self, student: usize) -> f64 {
        let Self { name, solution: (file, _), command, .. } = self;
        fs::copy(format!("{name}/class/s{student}/{file}"), format!("{name}/project/{file}"))
            .expect("the folder is ours");
        let jars: String =
            JARS.split_whitespace().map(|jar| format!("/usr/share/java/{jar}.jar:")).collect();
        let mut shell = Command::new("sh");
        shell.args(["-c", command]).env("PYTHON", real_python()).env("CLASSPATH", jars + ".");
        seconds(shell.current_dir(format!("{name}/project")).stderr(Stdio::null()))
    }
}
