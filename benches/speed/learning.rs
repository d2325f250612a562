//! The learnt judge: on many cases, and on long output.

use std::fs;
use std::process::Stdio;

use crate::baselines::seconds;
use crate::support::{cost, exerciser};

const SHOP: &str = r#"#include <stdio.h>
int main(void) {
    char item[20];
    int price, total = 0;
    puts("Corner shop");
    while (printf("Item and price: "), scanf("%19s %d", item, &price) == 2 && price != 0) {
        if (price < 0) puts("Invalid price.");
        else printf("Added %s for $%d.\nSubtotal: %d\n", item, price, total += price);
    }
    printf("Total: %d\n%s\n", total, total > 900 ? "Delivery is free" : "Delivery is extra");
}
"#;

/// One case is run, so the difference that the key makes is the time to learn from them all.
pub fn many_cases() {
    write("shop.c", SHOP);
    fs::create_dir("baskets").expect("the folder is ours");
    for case in 0..2000 {
        let lines =
            (1..=8).map(|line| format!("{} {}\n", name(case * 8 + line), case * line % 311 - 9));
        let basket: String = lines.filter(|line| !line.ends_with(" 0\n")).collect();
        write(&format!("baskets/{case}"), &(basket + "none 0\n"));
    }
    seconds(&mut exerciser("new shop --reference shop.c"));
    seconds(exerciser("record shop --inputs baskets").stdin(Stdio::null()));
    write("shop.c", &SHOP.replace("Subtotal:", "Subtotal: "));
    let learnt = cost(&mut exerciser("check shop shop.c --case 1999")).seconds;
    let manifest = fs::read_to_string("shop/assignment.toml").expect("it was written");
    write("shop/assignment.toml", &format!("judge = 'literal'\n{manifest}"));
    let literal = cost(&mut exerciser("check shop shop.c --case 1999")).seconds;
    println!("Learning from 2,000 cases of 28 lines (aim: under 1 s)");
    println!("  {:32}{:9.3} s", "exerciser", learnt - literal);
}

/// Letters, since a word with digits would be a value.
fn name(number: i32) -> String {
    number.to_string().bytes().map(|digit| char::from(digit - b'0' + b'k')).collect()
}

pub fn long_output() {
    println!("Judging 20,000 reworded lines, against 2,000 (aim: about 10)");
    let [short, long] = [2_000, 20_000].map(|lines| {
        let source = |words| {
            let line = format!(r#"printf("{words}\n", i, n * i);"#);
            format!("#include <stdio.h>\nint main(void) {{ int n; scanf(\"%d\", &n); for (int i = 0; i < {lines}; i++) {line} }}")
        };
        write("rows.c", &source("Row %d: %d"));
        seconds(&mut exerciser(&format!("new rows{lines} --reference rows.c")));
        let manifest = fs::read_to_string(format!("rows{lines}/assignment.toml")).expect("it is there");
        write(&format!("rows{lines}/assignment.toml"), &(manifest + "[limits]\noutput_bytes = 1e7\n"));
        fs::create_dir_all("factors").expect("the folder is ours");
        write("factors/a", "3\n");
        write("factors/b", "7\n");
        seconds(exerciser(&format!("record rows{lines} --inputs factors")).stdin(Stdio::null()));
        write("rows.c", &source("Line %d = %d"));
        cost(&mut exerciser(&format!("check rows{lines} rows.c"))).seconds
    });
    crate::report("exerciser", long, short);
}

fn write(file: &str, text: &str) {
    fs::write(file, text).expect("the folder is ours");
}
