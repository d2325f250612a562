//! The two searches that edit a program: `strengthen`'s for cases, and `check`'s for the line to blame.

use std::fs::{self, File};

use crate::baselines::seconds;
use crate::support::{cost, exerciser};

/// A tariff is a function with two boundaries, which a menu chooses among. So many make 100 lines and 60.
const TARIFFS_TO_STRENGTHEN: usize = 7;
const TARIFFS_TO_CHECK: usize = 4;

/// Each is made in the second tariff. No edit of one line mends the last, so its search runs to the end.
const MISTAKES: [(&str, &str); 5] = [
    ("units > 20", "units >= 20"),
    ("cost = units * 2", "cost = units + 2"),
    ("cost >= 250", "units >= 250"),
    ("return 250", "return 251"),
    ("cost = units * 2", "cost = units * units % 97"),
];

/// A program's parts. In the last two, `#` stands for a tariff's number.
struct Language {
    file: &'static str,
    /// In seconds.
    aim_of_check: u32,
    start: &'static str,
    menu: &'static str,
    end: &'static str,
    tariff: &'static str,
    choice: &'static str,
}

const WITH_BRACES: &str = "static int tariff#(int units) {
    int cost = units * #;
    if (units > #0) {
        cost = cost - units / 2;
    }
    if (cost >= #50) {
        return #50;
    }
    return cost;
}

";

const C: Language = Language {
    file: "main.c",
    aim_of_check: 3,
    start: "#include <stdio.h>\n\n",
    menu: "int main(void) {\nint kind, units;\nfor (;;) {\nprintf(\"Tariff: \");\nscanf(\"%d\", &kind);\n\
        if (kind == 0) break;\nprintf(\"Units: \");\nscanf(\"%d\", &units);\n",
    end: "}\n}\n",
    tariff: WITH_BRACES,
    choice: "if (kind == #) printf(\"Cost: %d\\n\", tariff#(units));\n",
};

const LANGUAGES: [Language; 4] = [
    C,
    Language {
        file: "main.py",
        start: "",
        menu: "while True:\n    kind = int(input('Tariff: '))\n    if kind == 0:\n        break\n    units = int(input('Units: '))\n",
        end: "",
        tariff: "def tariff#(units):\n    cost = units * #\n    if units > #0:\n        cost = cost - units // 2\n    \
            if cost >= #50:\n        return #50\n    return cost\n\n\n",
        choice: "    if kind == #:\n        print('Cost:', tariff#(units))\n",
        ..C
    },
    Language {
        file: "main.cpp",
        aim_of_check: 6,
        start: "#include <iostream>\nusing namespace std;\n\n",
        menu: "int main() {\nint kind, units;\nfor (;;) {\ncout << \"Tariff: \";\ncin >> kind;\n\
            if (kind == 0) break;\ncout << \"Units: \";\ncin >> units;\n",
        choice: "if (kind == #) cout << \"Cost: \" << tariff#(units) << endl;\n",
        ..C
    },
    Language {
        file: "Main.java",
        aim_of_check: 6,
        start: "import java.util.Scanner;\n\npublic class Main {\n",
        menu: "public static void main(String[] args) {\nScanner in = new Scanner(System.in);\nfor (;;) {\n\
            System.out.print(\"Tariff: \");\nint kind = in.nextInt();\nif (kind == 0) break;\n\
            System.out.print(\"Units: \");\nint units = in.nextInt();\n",
        end: "}\n}\n}\n",
        choice: "if (kind == #) System.out.println(\"Cost: \" + tariff#(units));\n",
        ..C
    },
];

pub fn from_one_case() {
    println!("strengthen on a reference of about 100 lines, from one case (aim: under 30 s)");
    for language in LANGUAGES {
        let name = language.assignment(TARIFFS_TO_STRENGTHEN, &["2\n12\n5\n8\n0\n".to_owned()]);
        let taken = seconds(&mut exerciser(&format!("strengthen {name}")));
        println!("  {:32}{taken:9.1} s", language.file);
    }
}

pub fn line_to_blame() {
    println!(
        "check on a wrong program of about 60 lines, with 10 cases: the median and the longest"
    );
    let typed =
        [(1, 9), (1, 200), (2, 5), (2, 20), (2, 21), (2, 200), (3, 31), (3, 7), (4, 40), (4, 300)];
    let typed = typed.map(|(tariff, units)| format!("{tariff}\n{units}\n0\n"));
    for language in LANGUAGES {
        let Language { file, aim_of_check, .. } = language;
        let name = language.assignment(TARIFFS_TO_CHECK, &typed);
        let mut times = MISTAKES.map(|(right, wrong)| {
            let source = language.source(TARIFFS_TO_CHECK).replacen(right, wrong, 1);
            fs::write(file, source).expect("the folder is ours");
            let check = cost(&mut exerciser(&format!("check {name} {file}")));
            assert_eq!(check.status.code(), Some(1));
            check.seconds
        });
        times.sort_by(f64::total_cmp);
        let [_, _, median, _, longest] = times;
        println!("  {file:32}{median:9.1} s{longest:9.1} s (aim: a median of {aim_of_check})");
    }
}

impl Language {
    fn source(&self, tariffs: usize) -> String {
        let for_each = |part: &str| -> String {
            (1..=tariffs).map(|number| part.replace('#', &number.to_string())).collect()
        };
        [self.start, &for_each(self.tariff), self.menu, &for_each(self.choice), self.end].concat()
    }

    /// Makes one with a case for each of the `typed`, and gives its name.
    fn assignment(&self, tariffs: usize, typed: &[String]) -> String {
        let name = format!("{}-{tariffs}", self.file.replace('.', "-"));
        fs::write(self.file, self.source(tariffs)).expect("the folder is ours");
        seconds(&mut exerciser(&format!("new {name} --reference {}", self.file)));
        for (number, lines) in typed.iter().enumerate() {
            fs::write("typed", lines).expect("the folder is ours");
            let typed = File::open("typed").expect("it was written");
            seconds(exerciser(&format!("record {name} case-{number}")).stdin(typed));
        }
        name
    }
}
