//! How long `strengthen` takes on a reference of about 100 lines, from one case.

use std::fs::{self, File};

use crate::baselines::seconds;
use crate::support::exerciser;

/// Each is a function with two boundaries, which a menu chooses among.
const TARIFFS: usize = 7;

/// A program's parts. In the last two, `#` stands for a tariff's number.
struct Language {
    file: &'static str,
    aim: &'static str,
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
    aim: "60",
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
        aim: "180",
        start: "#include <iostream>\nusing namespace std;\n\n",
        menu: "int main() {\nint kind, units;\nfor (;;) {\ncout << \"Tariff: \";\ncin >> kind;\n\
            if (kind == 0) break;\ncout << \"Units: \";\ncin >> units;\n",
        choice: "if (kind == #) cout << \"Cost: \" << tariff#(units) << endl;\n",
        ..C
    },
    Language {
        file: "Main.java",
        aim: "180",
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
    println!("strengthen on a reference of about 100 lines, from one case");
    fs::write("typed", "2\n12\n5\n8\n0\n").expect("the folder is ours");
    for Language { file, aim, start, menu, end, tariff, choice } in LANGUAGES {
        fs::write(file, [start, &for_each(tariff), menu, &for_each(choice), end].concat())
            .expect("the folder is ours");
        let name = file.replace('.', "-");
        seconds(&mut exerciser(&format!("new {name} --reference {file}")));
        seconds(
            exerciser(&format!("record {name} first"))
                .stdin(File::open("typed").expect("it was written")),
        );
        let taken = seconds(&mut exerciser(&format!("strengthen {name}")));
        println!("  {file:32}{taken:9.1} s (aim: under {aim})");
    }
}

fn for_each(part: &str) -> String {
    (1..=TARIFFS).map(|number| part.replace('#', &number.to_string())).collect()
}
