//! Where a program in C or C++ gets its random numbers.

use crate::language::source::Source;

pub fn seeds_from_clock(source: &Source) -> bool {
    let seedings = source
        .calls()
        .into_iter()
        .filter(|call| ["srand", "srandom", "srand48"].contains(&call.name()));
    seedings.flat_map(|call| source.calls_in(call.node)).any(|call| call.name() == "time")
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub struct Chance {
    /// From a function that the pin replaces.
    pub from_library: bool,
    /// From a source that is out of the pin's reach.
    pub from_entropy: bool,
    /// It reads what a generator of its own would be seeded from.
    pub reads_clock: bool,
}

impl Chance {
    pub fn in_sources<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        let mut chance = Self::default();
        for source in sources {
            let tokens = source.tokens();
            for (at, token) in tokens.iter().enumerate() {
                // `#define DRAW rand` leaves the brackets to whoever uses it.
                let is_called =
                    token.ends_macro || tokens.get(at + 1).is_some_and(|it| it.text == "(");
                chance.note(token.text, is_called);
            }
            chance.from_entropy |= source.strings().iter().any(|(_, text)| *text == "/dev/urandom");
        }
        chance
    }

    /// By the names that a binary takes from shared libraries. Those of C++ are mangled.
    pub fn in_symbols<'a>(symbols: impl IntoIterator<Item = &'a str>) -> Self {
        let mut chance = Self::default();
        for symbol in symbols {
            chance.note(symbol, true);
            chance.from_entropy |= symbol.contains("random_device");
        }
        chance
    }

    fn note(&mut self, name: &str, is_called: bool) {
        match name {
            "rand" | "srand" | "rand_r" | "random" | "srandom" | "drand48" | "lrand48"
            | "mrand48" | "srand48" | "arc4random" | "arc4random_uniform" => {
                self.from_library |= is_called;
            }
            "getrandom" | "getentropy" | "arc4random_buf" => self.from_entropy |= is_called,
            "random_device" | "mt19937" | "mt19937_64" | "default_random_engine" => {
                self.from_entropy = true;
            }
            "time" | "clock" | "clock_gettime" | "gettimeofday" | "getpid" => {
                self.reads_clock |= is_called;
            }
            _ => {}
        }
    }

    /// Whether the pin decides all that is left to chance.
    pub fn can_be_pinned(self) -> bool {
        !self.from_entropy && (self.from_library || !self.reads_clock)
    }
}
