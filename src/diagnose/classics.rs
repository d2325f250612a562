//! The words for each mistake that mending it has shown to be the cause.

use crate::language::Classic;

/// A heading for a TA, and advice for the student. The advice says what is wrong, and leaves them
/// something to work out.
pub fn words_for(classic: Classic) -> (&'static str, &'static str) {
    match classic {
        Classic::AssignmentAsCondition => (
            "Has = for ==",
            "A single = is an assignment, and changes the variable. To compare, write ==.",
        ),
        Classic::ComparisonAsStatement => (
            "Has == for =",
            "== only compares, so this line changes nothing. To assign, write a single =.",
        ),
        Classic::StraySemicolon => (
            "Has a stray semicolon",
            "The semicolon (;) after this heading is an empty body, so the lines below are not part of it. Remove it.",
        ),
        Classic::EqualsOnJavaStrings => (
            "Compares strings with ==",
            "== and != ask whether two strings are the same object. To compare their text, use equals().",
        ),
        Classic::EqualsOnCStrings => (
            "Compares strings with ==",
            "== and != compare where two strings are, and not their text. Use strcmp().",
        ),
        Classic::IsForEquals => (
            "Compares with is",
            "`is` asks whether two values are the same object. To compare them, use ==.",
        ),
        Classic::NewlineLeftByScanner => (
            "Reads the newline that nextInt left",
            "This nextLine() reads the newline that nextInt(), nextDouble() or next() left behind, and does not wait. Call nextLine() once more before it.",
        ),
        Classic::NewlineLeftByCin => (
            "Reads the newline that cin >> left",
            "This getline reads the newline that cin >> left behind, and does not wait. Call cin.ignore() before it.",
        ),
        Classic::InputNotConverted => (
            "Does not convert input to a number",
            "input() gives a string, even if digits are typed. Convert it with int() or float().",
        ),
        Classic::BareAlternative => (
            "Compares with only the first of several values",
            "A value that stands alone after `or` or || is always true. Write out the comparison for each one.",
        ),
        Classic::ChainedComparison => (
            "Chains comparisons",
            "Comparisons cannot be chained: a < b < c compares 0 or 1 with c. Write a < b && b < c.",
        ),
        Classic::CaretForPower => (
            "Has ^ for a power",
            "^ is not a power: it is exclusive or. Multiply, or use ** in Python and pow elsewhere.",
        ),
        Classic::SignAfterEquals => (
            "Has =+ for +=",
            "=+ and =- only assign, with a sign. To add or subtract, write += or -=.",
        ),
        Classic::ResultDropped => (
            "Throws a result away",
            "This works out a new value and changes nothing. Assign the result to the variable.",
        ),
        Classic::ResultIsNone => (
            "Keeps the None from a list's method",
            "This method changes the list and returns None. Call it without assigning its result.",
        ),
        Classic::NotCalled => (
            "Does not call a method",
            "Without parentheses, this names the method and does not call it. Add ().",
        ),
        Classic::NoFormatPrefix => (
            "Lacks the f of an f-string",
            "Without an f before its quote, a string's { } are printed as they stand.",
        ),
        Classic::NotFixed => (
            "Has setprecision without fixed",
            "Without `fixed`, setprecision counts all of the digits, and not those after the point.",
        ),
        Classic::SizeForLength => (
            "Has sizeof for strlen",
            "sizeof is the room that a variable takes, and not the length of its text. Use strlen().",
        ),
        Classic::HidesVariable => (
            "Sets a local variable in place of another",
            "This sets a local variable or a parameter that shadows the variable you meant, which stays as it was.",
        ),
        Classic::MissingBraces => (
            "Lacks braces",
            "Without braces { }, only the first statement belongs to this, however the next is indented.",
        ),
        Classic::MissingBreak => {
            ("Lacks a break", "This case has no break, so it falls through into the next one.")
        }
        Classic::IntegerDivision => (
            "Has integer division",
            "Both sides of this / are integers, so integer division drops the fraction. Make one a double first.",
        ),
        Classic::FloorDivision => {
            ("Has // for /", "// is integer division, which drops the fraction. To keep it, use /.")
        }
        Classic::TrueDivision => {
            ("Has / for //", "/ always gives a float. For integer division, use //.")
        }
        Classic::NeverSet => (
            "Uses an uninitialised variable",
            "This variable is uninitialised: it is used before it has a value. Give it a first one.",
        ),
        Classic::AddsToText => (
            "Joins numbers to text in place of adding them",
            "After a string, + joins each number on as text. To add them first, put the sum in parentheses.",
        ),
        Classic::ReadsOneWord => (
            "Reads one word for a line",
            "This reads only one word, up to the first space. Read the whole line.",
        ),
        Classic::PassedByValue => (
            "Changes a copy of its argument",
            "This function gets a copy of its argument, so the caller's variable does not change. Pass it by reference, with &.",
        ),
        Classic::PrintsForReturn => (
            "Prints in place of returning",
            "This prints the value, and the function returns None. Use return.",
        ),
        Classic::NoReturn => (
            "Lacks a return",
            "This function works out a value and has no return, so it gives None.",
        ),
        Classic::SameList => (
            "Shares a list in place of copying it",
            "This is another name for the same list, and not a copy. Use copy().",
        ),
        Classic::ResetInLoop => (
            "Resets a variable inside a loop",
            "This resets the variable in each round of the loop. Set it once, before the loop.",
        ),
        Classic::ReturnsTooSoon => (
            "Returns in a loop's first round",
            "This returns in the loop's first round, before the rest has been looked at. It belongs after the loop.",
        ),
        Classic::InsideLoop => (
            "Has a line inside a loop that belongs after it",
            "This line is inside the loop, and belongs after it. Check the indentation or the braces.",
        ),
        Classic::OutsideLoop => (
            "Has a line after a loop that belongs inside it",
            "This line is after the loop, and belongs inside it. Check the indentation or the braces.",
        ),
        Classic::NeverAdvances => (
            "Never changes a loop's variable",
            "The variable that this loop tests does not change in each round, so the loop never ends.",
        ),
        Classic::Boundary => (
            "Is off by one at a boundary",
            "This is off by one. Check what should happen exactly at the boundary, or at the last value.",
        ),
        Classic::Start => (
            "Starts from the wrong value",
            "This starts from the wrong value. Check whether it should be 0 or 1.",
        ),
        Classic::Overwrites => (
            "Has = for +=",
            "This replaces the value in each round of the loop, where it should add to it.",
        ),
        Classic::AndOr => (
            "Confuses and with or",
            "Check whether both of these conditions must hold (and, &&), or only one (or, ||).",
        ),
        Classic::Precedence => (
            "Lacks parentheses",
            "Multiplication and division come before addition and subtraction, so this needs parentheses.",
        ),
        Classic::MissingElse => (
            "Has if for else if",
            "This is tested even when the `if` before it was true. Join them with `else if`, or elif in Python.",
        ),
        Classic::HoldsNoFraction => (
            "Keeps a fraction in an int",
            "An int cannot hold a fraction, and this value may have one.",
        ),
        Classic::Overflow => (
            "Overflows an int",
            "This value grows too large for an int, and overflows. Use a larger type, such as long.",
        ),
        Classic::IfForWhile => (
            "Has if for while",
            "`if` does this once, and it must be repeated for as long as the condition holds.",
        ),
        Classic::Comparison => {
            ("Has a comparison the wrong way round", "This comparison is the wrong way round.")
        }
        Classic::Operator => {
            ("Has the wrong operator", "An operator in this line is not the one that you need.")
        }
        Classic::Number => {
            ("Has a number that is off by one", "A number in this line is off by one.")
        }
    }
}
