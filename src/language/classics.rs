//! The words for each mistake that mending it has shown to be the cause.

use super::suspect::Classic;

impl Classic {
    /// A heading for a TA, and advice for the student. The advice says what is wrong, and leaves them
    /// something to work out.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::AssignmentAsCondition => (
                "Has = for ==",
                "A single = is an assignment, and changes the variable. To compare, write ==.",
            ),
            Self::ComparisonAsStatement => (
                "Has == for =",
                "== only compares, so this line changes nothing. To assign, write a single =.",
            ),
            Self::StraySemicolon => (
                "Has a stray semicolon",
                "The semicolon (;) after this heading is an empty body, so the lines below are not part of it. Remove it.",
            ),
            Self::EqualsOnJavaStrings => (
                "Compares strings with ==",
                "== and != ask whether two strings are the same object. To compare their text, use equals().",
            ),
            Self::EqualsOnCStrings => (
                "Compares strings with ==",
                "== and != compare where two strings are, and not their text. Use strcmp().",
            ),
            Self::IsForEquals => (
                "Compares with is",
                "`is` asks whether two values are the same object. To compare them, use ==.",
            ),
            Self::NewlineLeftByScanner => (
                "Reads the newline that nextInt left",
                "This nextLine() reads the newline that nextInt(), nextDouble() or next() left behind, and does not wait. Call nextLine() once more before it.",
            ),
            Self::NewlineLeftByCin => (
                "Reads the newline that cin >> left",
                "This getline reads the newline that cin >> left behind, and does not wait. Call cin.ignore() before it.",
            ),
            Self::InputNotConverted => (
                "Does not convert input to a number",
                "input() gives a string, even if digits are typed. Convert it with int() or float().",
            ),
            Self::BareAlternative => (
                "Compares with only the first of several values",
                "A value that stands alone after `or` or || is always true. Write out the comparison for each one.",
            ),
            Self::ChainedComparison => (
                "Chains comparisons",
                "Comparisons cannot be chained: a < b < c compares 0 or 1 with c. Write a < b && b < c.",
            ),
            Self::CaretForPower => (
                "Has ^ for a power",
                "^ is not a power: it is exclusive or. Multiply, or use ** in Python and pow elsewhere.",
            ),
            Self::SignAfterEquals => (
                "Has =+ for +=",
                "=+ and =- only assign, with a sign. To add or subtract, write += or -=.",
            ),
            Self::ResultDropped => (
                "Throws a result away",
                "This works out a new value and changes nothing. Assign the result to the variable.",
            ),
            Self::ResultIsNone => (
                "Keeps the None from a list's method",
                "This method changes the list and returns None. Call it without assigning its result.",
            ),
            Self::NotCalled => (
                "Does not call a method",
                "Without parentheses, this names the method and does not call it. Add ().",
            ),
            Self::NoFormatPrefix => (
                "Lacks the f of an f-string",
                "Without an f before its quote, a string's { } are printed as they stand.",
            ),
            Self::NotFixed => (
                "Has setprecision without fixed",
                "Without `fixed`, setprecision counts all of the digits, and not those after the point.",
            ),
            Self::SizeForLength => (
                "Has sizeof for strlen",
                "sizeof is the room that a variable takes, and not the length of its text. Use strlen().",
            ),
            Self::HidesVariable => (
                "Sets a local variable in place of another",
                "This sets a local variable or a parameter that shadows the variable you meant, which stays as it was.",
            ),
            Self::MissingBraces => (
                "Lacks braces",
                "Without braces { }, only the first statement belongs to this, however the next is indented.",
            ),
            Self::MissingBreak => {
                ("Lacks a break", "This case has no break, so it falls through into the next one.")
            }
            Self::IntegerDivision => (
                "Has integer division",
                "Both sides of this / are integers, so integer division drops the fraction. Make one a double first.",
            ),
            Self::FloorDivision => (
                "Has // for /",
                "// is integer division, which drops the fraction. To keep it, use /.",
            ),
            Self::TrueDivision => {
                ("Has / for //", "/ always gives a float. For integer division, use //.")
            }
            Self::NeverSet => (
                "Uses an uninitialised variable",
                "This variable is uninitialised: it is used before it has a value. Give it a first one.",
            ),
            Self::AddsToText => (
                "Joins numbers to text in place of adding them",
                "After a string, + joins each number on as text. To add them first, put the sum in parentheses.",
            ),
            Self::ReadsOneWord => (
                "Reads one word for a line",
                "This reads only one word, up to the first space. Read the whole line.",
            ),
            Self::PassedByValue => (
                "Changes a copy of its argument",
                "This function gets a copy of its argument, so the caller's variable does not change. Pass it by reference, with &.",
            ),
            Self::PrintsForReturn => (
                "Prints in place of returning",
                "This prints the value, and the function returns None. Use return.",
            ),
            Self::NoReturn => (
                "Lacks a return",
                "This function works out a value and has no return, so it gives None.",
            ),
            Self::SameList => (
                "Shares a list in place of copying it",
                "This is another name for the same list, and not a copy. Use copy().",
            ),
            Self::ResetInLoop => (
                "Resets a variable inside a loop",
                "This resets the variable in each round of the loop. Set it once, before the loop.",
            ),
            Self::ReturnsTooSoon => (
                "Returns in a loop's first round",
                "This returns in the loop's first round, before the rest has been looked at. It belongs after the loop.",
            ),
            Self::InsideLoop => (
                "Has a line inside a loop that belongs after it",
                "This line is inside the loop, and belongs after it. Check the indentation or the braces.",
            ),
            Self::OutsideLoop => (
                "Has a line after a loop that belongs inside it",
                "This line is after the loop, and belongs inside it. Check the indentation or the braces.",
            ),
            Self::NeverAdvances => (
                "Never changes a loop's variable",
                "The variable that this loop tests does not change in each round, so the loop never ends.",
            ),
            Self::Boundary => (
                "Is off by one at a boundary",
                "This is off by one. Check what should happen exactly at the boundary, or at the last value.",
            ),
            Self::Start => (
                "Starts from the wrong value",
                "This starts from the wrong value. Check whether it should be 0 or 1.",
            ),
            Self::Overwrites => (
                "Has = for +=",
                "This replaces the value in each round of the loop, where it should add to it.",
            ),
            Self::AndOr => (
                "Confuses and with or",
                "Check whether both of these conditions must hold (and, &&), or only one (or, ||).",
            ),
            Self::Precedence => (
                "Lacks parentheses",
                "Multiplication and division come before addition and subtraction, so this needs parentheses.",
            ),
            Self::MissingElse => (
                "Has if for else if",
                "This is tested even when the `if` before it was true. Join them with `else if`, or elif in Python.",
            ),
            Self::HoldsNoFraction => (
                "Keeps a fraction in an int",
                "An int cannot hold a fraction, and this value may have one.",
            ),
            Self::Overflow => (
                "Overflows an int",
                "This value grows too large for an int, and overflows. Use a larger type, such as long.",
            ),
            Self::IfForWhile => (
                "Has if for while",
                "`if` does this once, and it must be repeated for as long as the condition holds.",
            ),
            Self::Comparison => {
                ("Has a comparison the wrong way round", "This comparison is the wrong way round.")
            }
            Self::Operator => {
                ("Has the wrong operator", "An operator in this line is not the one that you need.")
            }
            Self::Number => {
                ("Has a number that is off by one", "A number in this line is off by one.")
            }
        }
    }
}
