//! Where a program in C or C++ gets its random numbers.

use crate::language::chance::Chance;
use crate::language::source::Source;

/// C++'s generators, which the pin reaches only through the `random_device` that seeds them.
const ENGINES: [&str; 3] = ["mt19937", "mt19937_64", "default_random_engine"];

pub fn seeds_from_clock(source: &Source) -> bool {
    let seedings = source
        .calls()
        .into_iter()
        .filter(|call| ["srand", "srandom", "srand48"].contains(&call.name()));
    seedings.flat_map(|call| source.calls_in(call.node)).any(|call| call.name() == "time")
}

pub fn chance_in_source(source: &Source) -> Chance {
    let tokens = source.tokens();
    // `#define DRAW rand` leaves the brackets to whoever uses it.
    let called = tokens.iter().enumerate().filter(|(at, token)| {
        token.ends_macro || tokens.get(at + 1).is_some_and(|next| next.text == "(")
    });
    let mut chance: Chance = called.map(|(_, token)| chance_of_call(token.text)).sum();
    let has_device = tokens.iter().any(|token| token.text == "random_device");
    let has_engine = tokens.iter().any(|token| ENGINES.contains(&token.text));
    let has_clock = chance.reads_clock || tokens.iter().any(|token| token.text == "now");
    chance.seeds_by_variable = !has_device
        && !has_clock
        && tokens.windows(4).any(|it| {
            it[0].text == "srand"
                && it[2..].iter().any(|it| it.text.starts_with(char::is_lowercase))
        });
    chance.from_library |= has_device;
    chance.from_entropy |= has_engine && has_clock && !has_device;
    chance.from_entropy |= source.strings().iter().any(|(_, text)| *text == "/dev/urandom");
    chance
}

/// By the names that a binary takes from shared libraries. Those of C++ are mangled.
pub fn chance_in_symbols<'a>(symbols: impl IntoIterator<Item = &'a str>) -> Chance {
    let names =
        symbols.into_iter().map(|it| if it.contains("random_device") { "rand" } else { it });
    names.map(chance_of_call).sum()
}

fn chance_of_call(name: &str) -> Chance {
    let none = Chance::default();
    match name {
        "rand" | "srand" | "rand_r" | "random" | "srandom" | "drand48" | "lrand48" | "mrand48"
        | "srand48" | "arc4random" | "arc4random_uniform" => Chance { from_library: true, ..none },
        "getrandom" | "getentropy" | "arc4random_buf" => Chance { from_entropy: true, ..none },
        "time" | "clock" | "clock_gettime" | "gettimeofday" | "getpid" => {
            Chance { reads_clock: true, ..none }
        }
        _ => none,
    }
}
