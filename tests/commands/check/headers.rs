//! C++ that relies on the headers which Visual Studio brings in unasked.

use predicates::str::contains;

use crate::support::{Desk, have};

const FORGETFUL: &str = "#include <iostream>\nusing namespace std;
int main() {
    unique_ptr<int> n(new int(numeric_limits<char>::digits > 0));
    tuple<int, int> pair;
    cout << *n + get<0>(pair) << endl;
}";

#[test]
fn a_forgotten_standard_header_is_a_slip() {
    if !have("c++") {
        return;
    }
    let cases = ["| 1\n= exit"];
    for (settings, keys) in
        [("build.compiler = 'c++'", ""), ("", "build = 'c++ main.cpp -o main'\nrun = './main'")]
    {
        let desk = Desk::with_program(settings, "main.cpp", keys, &cases);
        let report = desk.write("work/main.cpp", FORGETFUL).check("hw work");
        assert_eq!((report.outcomes().as_str(), report.number("earned")), ("slip", 9.9));
        assert!(report.message(0).contains("no #include <limits>, #include <memory>"));

        // The errors are those of the student's own text, on its own lines.
        desk.write("work/main.cpp", FORGETFUL.replace("endl;", "endl"));
        desk.exerciser("check hw work").assert().code(1).stdout(contains("main.cpp:4"));
    }
}
