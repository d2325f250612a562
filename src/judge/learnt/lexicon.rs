//! The little that the judge knows of words before it has seen a case.
//!
//! It is English, with the negations and a few other words of some more languages. A word that is
//! not here can only be the same as another, or leave the judge unsure.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Each line holds senses that rule each other out, with `/` between them. A sense is named by the
/// first of its words. Where there are two, to deny one is to state the other.
const VERDICTS: &str = "
    win won winner winning victory victorious / lose loose lost loser losing loss defeat / draw tie tied drawn stalemate
    correct right yes true / incorrect wrong false nope
    valid legal allowed acceptable permitted accept granted approved / invalid illegal unacceptable reject denied declined refused
    pass / fail
    success successful succeeded / failure unsuccessful
    enough sufficient / insufficient
    found find exist / missing unknown unrecognized unrecognised
    possible / impossible
    eligible qualify qualified / ineligible
    available free vacant / unavailable taken occupied played filled
    high big large / low small
    higher greater bigger larger more above / lower less smaller fewer below / equal same
    before / after
    positive / negative / zero
    even / odd
    prime / composite
    strong / weak
    hot / cold
    open / closed
    full / empty
    profit gain / deficit
    increase / decrease
    ascending / descending
    north / south / east / west
    head / tail";

/// These rule each other out too, and name what a number is.
const LABELS: &str = "
    max maximum largest biggest highest greatest / min minimum smallest lowest
    longest / shortest
    add added save addition plus sum + / subtract subtraction minus difference - remove delete / multiply multiplication multiplied product * × / divide division quotient ÷ /
    deposit / withdraw withdrew withdrawn withdrawal
    area / perimeter circumference / volume
    mean average avg / median / mode
    encrypt encryption ciphertext encode cipher / decrypt decryption plaintext decode
    < / >
    try tries attempt guess
    money fund balance cash
    position square spot space cell
    remaining left";

/// They count as units only beside a number.
const UNITS: &str = "km kilometer kilometre / m meter metre / cm centimeter centimetre / mm millimeter millimetre
    / mi mile / ft foot feet / inch / yd yard / kg kilogram kilo / g gram / lb pound £ / oz ounce / l liter litre
    / ml / gal gallon / h hr hour / min minute / s sec second / ms / day / week / month / year / am / pm
    / c celsius / f fahrenheit / k kelvin / $ dollar usd / € euro eur / cent / % percent / mph / kb / mb / gb";

const NEGATIONS: &str = "no not never cannot cant dont doesnt didnt isnt wasnt arent wont couldnt hasnt havent shouldnt mustnt
    nobody noone nothing
    neither nor non nao nunca nadie ningun ninguna ninguno ni nem nenhum pas ne jamais aucun
    nicht kein keine keinen nie niet geen inte ikke ej ei nessun nessuno nu nincs degil tidak bukan khong
    не нет ні δεν όχι לא لا ليس नहीं 不 没有 않";

/// These say that some input will not do. Those that name a sense stand for all of its words.
const COMPLAINTS: &str = "invalid error must cannot cant insufficient unavailable missing impossible empty
    exceed exceeds oops invalido invalida invalide ungultig ungultige fehler erreur erro errore debe deben
    incorrecto incorrecta insuficiente insuffisant";

/// A complaint may have only these, and so may other lines.
const GRUMBLES: &str =
    "again retry only should need needs between range sorry too bad incorrect failure
    entre nuevo nuevamente fuera";

/// These introduce what was typed.
const ECHOES: &str = "entered typed chose chosen selected picked original";

const REQUESTS: &str =
    "enter type input choose select pick give provide press insert introduce introduzca
    ingresa ingrese escribe escriba digite digita entrez saisissez eingeben inserisci";

/// A line of these alone says nothing about a result.
const PLEASANTRIES: &str = "welcome hello hi hey greetings goodbye bye farewell thank thanks please sorry
    congratulations congrats good great nice well done job luck day see later soon next time have come back
    exit exiting quit quitting end ending finished terminated program application app using playing meet ok okay
    unfortunately hooray yay hola bienvenido adios gracias hasta luego pronto felicidades enhorabuena fin
    programa usar bonjour bienvenue merci revoir hallo willkommen danke tschuss wiedersehen ciao grazie
    arrivederci ola obrigado tchau";

/// `Good` or `Done` may be a verdict, and a line with one of these is not.
pub const FAREWELLS: [&str; 18] = [
    "bye",
    "farewell",
    "thank",
    "exiting",
    "quitting",
    "see you",
    "nice day",
    "take care",
    "stay safe",
    "adios",
    "gracias",
    "hasta",
    "revoir",
    "tschuss",
    "wiedersehen",
    "arrivederci",
    "obrigado",
    "tchau",
];

/// The first line is found in no other language that is likely.
const SMALL_WORDS: [&str; 2] = [
    "the you your is are were been of and it this that with for there what which",
    "a an am be was has had will would do does did to in on at by as or from s re ve ll d m i we me my our us they
     their its too very so just now here then than got get one number result value answer player user entered
     el la los las un una es esta de del en y o su tu se ha he por para con al le les est et du des une der die das
     ist ein eine und sie il di e um uma da",
];

/// Whoever plays against the student's user.
const OPPONENTS: &str = "computer cpu dealer house opponent bot i we";

/// One of these that is added, or put in another's place, may turn a result.
const TURNS: &str = "almost nearly barely hardly maybe perhaps probably might if casi presque quase
    gana ganancia ganaste pierde perdida perdiste gewinn verlust perte lucro prejuizo";

/// What a bug prints.
const JUNK: &str = "null none nil nan inf undefined debug";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Sense {
    pub name: &'static str,
    /// The first word of its line, which all the senses that it rules out share.
    pub family: &'static str,
    pub opposite: Option<&'static str>,
    pub is_verdict: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Class {
    Negation,
    Complaint,
    Grumble,
    Echo,
    Request,
    Pleasantry,
    SurelyEnglish,
    Small,
    Opponent,
    Turn,
    Junk,
}

static CLASSES: LazyLock<HashMap<&str, Vec<Class>>> = LazyLock::new(|| {
    let mut classes: HashMap<_, Vec<_>> = HashMap::new();
    for (class, words) in [
        (Class::Negation, NEGATIONS),
        (Class::Complaint, COMPLAINTS),
        (Class::Grumble, GRUMBLES),
        (Class::Echo, ECHOES),
        (Class::Request, REQUESTS),
        (Class::Pleasantry, PLEASANTRIES),
        (Class::SurelyEnglish, SMALL_WORDS[0]),
        (Class::Small, SMALL_WORDS[0]),
        (Class::Small, SMALL_WORDS[1]),
        (Class::Opponent, OPPONENTS),
        (Class::Turn, TURNS),
        (Class::Junk, JUNK),
    ] {
        for word in words.split_whitespace() {
            classes.entry(&*fold(word).leak()).or_default().push(class);
        }
    }
    classes
});

static SENSES: LazyLock<HashMap<String, Sense>> = LazyLock::new(|| {
    let verdicts = VERDICTS.lines().flat_map(|line| senses_in(line, true));
    LABELS.lines().flat_map(|line| senses_in(line, false)).chain(verdicts).collect()
});

static UNIT_SENSES: LazyLock<HashMap<String, Sense>> =
    LazyLock::new(|| senses_in(UNITS, false).into_iter().collect());

/// Each word's stem, with its sense.
fn senses_in(line: &'static str, is_verdict: bool) -> Vec<(String, Sense)> {
    let groups: Vec<Vec<&str>> =
        line.split(" / ").map(|group| group.split_whitespace().collect()).collect();
    let mut senses = Vec::new();
    for (index, words) in groups.iter().enumerate() {
        for word in words {
            let opposite = (groups.len() == 2).then(|| groups[1 - index][0]);
            let sense = Sense { name: words[0], family: groups[0][0], opposite, is_verdict };
            senses.push((stem(word).to_owned(), sense));
        }
    }
    senses
}

/// In lower case, and without accents, apostrophes or stops. The functions below take such words.
pub fn fold(word: &str) -> String {
    if word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return word.to_ascii_lowercase();
    }
    word.to_lowercase().nfd().filter(|&c| !is_combining_mark(c) && !"'’.".contains(c)).collect()
}

/// Without an English ending: `divides`, `divided` and `divide` give `divid`.
pub fn stem(word: &str) -> &str {
    let mut stems = ["ing", "ed", "es", "s", "e"].iter().filter_map(|end| word.strip_suffix(end));
    stems.find(|stem| stem.len() >= 3 && !(word.ends_with("ss"))).unwrap_or(word)
}

pub fn is(class: Class, word: &str) -> bool {
    CLASSES.get(word).is_some_and(|classes| classes.contains(&class))
}

pub fn sense(word: &str) -> Option<Sense> {
    SENSES.get(stem(word)).copied()
}

pub fn unit(word: &str) -> Option<&'static str> {
    UNIT_SENSES.get(stem(word)).map(|sense| sense.name)
}
