//! Every mistake that an edit can mend, in the order in which they are tried.
//!
//! The heading is for a TA. The advice is for the student: it must be true of any line that the edit
//! mends, and leave them something to work out. The example is a file's extension, some code with the
//! mistake, and that code once it is edited. A test holds each entry to its example.

use super::entry::catalogue;

catalogue! {
    AssignmentAsCondition is Telling {
        heading: "Has = for ==",
        advice: "A single = is an assignment, and changes the variable. To compare, write ==.",
        example: ["c", "if (n = 0) f();", "if (n == 0) f();"],
    }
    ComparisonAsStatement is Telling {
        heading: "Has == for =",
        advice: "== only compares, so this line changes nothing. To assign, write a single =.",
        example: ["py", "n == 0", "n = 0"],
    }
    StraySemicolon is Telling {
        heading: "Has a stray semicolon",
        advice: "The semicolon (;) after this heading is an empty body, so the lines below are not part of it. Remove it.",
        example: ["c", "if (n); f();", "if (n) f();"],
    }
    EqualsOnJavaStrings is Telling {
        heading: "Compares strings with ==",
        advice: "== and != ask whether two strings are the same object. To compare their text, use equals().",
        example: ["java", r#"f(s == "y");"#, r#"f(java.util.Objects.equals(s, "y"));"#],
    }
    EqualsOnCStrings is Telling {
        heading: "Compares strings with ==",
        advice: "== and != compare where two strings are, and not their text. Use strcmp().",
        example: ["c", r#"f(s == "y");"#, r#"f(__builtin_strcmp(s, "y") == 0);"#],
    }
    IsForEquals is Telling {
        heading: "Compares with is",
        advice: "`is` asks whether two values are the same object. To compare them, use ==.",
        example: ["py", "f(n is 1000)", "f(n == 1000)"],
    }
    NewlineLeftByScanner is Telling {
        heading: "Reads the newline that nextInt left",
        advice: "This nextLine() reads the newline that nextInt(), nextDouble() or next() left behind, and does not wait. Call nextLine() once more before it.",
        example: ["java", "n = in.nextInt(); s = in.nextLine();", r#"n = in.nextInt(); s = in.skip("\n?").nextLine();"#],
    }
    NewlineLeftByCin is Telling {
        heading: "Reads the newline that cin >> left",
        advice: "This getline reads the newline that cin >> left behind, and does not wait. Call cin.ignore() before it.",
        example: ["cpp", "cin >> n; getline(cin, s);", "cin >> n; getline((cin >> std::ws), s);"],
    }
    InputNotConverted is Telling {
        heading: "Does not convert input to a number",
        advice: "input() gives a string, even if digits are typed. Convert it with int() or float().",
        example: ["py", "n = input()", "n = int(input())"],
    }
    MissingAmpersand is Telling {
        heading: "Lacks the & in scanf",
        advice: "scanf needs to be told where each variable is, and here it is given a value. Look for a missing &.",
        example: ["c", r#"int n; char s[9]; scanf("%d%s", n, s);"#, r#"int n; char s[9]; scanf("%d%s", &n, s);"#],
    }
    SlashForBackslash is Telling {
        heading: "Has /n for a newline",
        advice: "/n is printed as it stands. A newline is written with a backslash.",
        example: ["py", r#"print("a/n")"#, r#"print("a\n")"#],
    }
    BareAlternative is Telling {
        heading: "Compares with only the first of several values",
        advice: "A value that stands alone after `or` or || is always true. Write out the comparison for each one.",
        example: ["py", r#"f(c == "y" or "Y")"#, r#"f(c == "y" or c == "Y")"#],
    }
    ChainedComparison is Telling {
        heading: "Chains comparisons",
        advice: "Comparisons cannot be chained: a < b < c compares 0 or 1 with c. Write a < b && b < c.",
        example: ["c", "f(1 < n < 9);", "f(1 < n && n < 9);"],
    }
    CaretForPower is Telling {
        heading: "Has ^ for a power",
        advice: "^ is not a power: it is exclusive or. Multiply, or use ** in Python and pow elsewhere.",
        example: ["java", "f(3 * r ^ 2);", "f(3 * (int) Math.pow(r, 2));"],
    }
    SignAfterEquals is Telling {
        heading: "Has =+ for +=",
        advice: "=+ and =- only assign, with a sign. To add or subtract, write += or -=.",
        example: ["c", "n =+ 2;", "n += 2;"],
    }
    ResultDropped is Telling {
        heading: "Throws a result away",
        advice: "This works out a new value and changes nothing. Assign the result to the variable.",
        example: ["py", "s.upper()", "s = s.upper()"],
    }
    ResultIsNone is Telling {
        heading: "Keeps the None from a list's method",
        advice: "This method changes the list and returns None. Call it without assigning its result.",
        example: ["py", "a = a.sort()", "a = a.sort() or a"],
    }
    NotCalled is Telling {
        heading: "Does not call a method",
        advice: "Without parentheses, this names the method and does not call it. Add ().",
        example: ["py", "f(s.lower)", "f(s.lower())"],
    }
    NoFormatPrefix is Telling {
        heading: "Lacks the f of an f-string",
        advice: "Without an f before its quote, a string's { } are printed as they stand.",
        example: ["py", r#"print("{n}")"#, r#"print(f"{n}")"#],
    }
    NotFixed is Telling {
        heading: "Has setprecision without fixed",
        advice: "Without `fixed`, setprecision counts all of the digits, and not those after the point.",
        example: ["cpp", "cout << setprecision(2);", "cout << std::fixed << setprecision(2);"],
    }
    HidesVariable is Telling {
        heading: "Sets a local variable in place of another",
        advice: "This sets a local variable or a parameter that shadows the variable you meant, which stays as it was.",
        example: ["java", "size = size;", "this.size = size;"],
    }
    MissingBraces is Telling {
        heading: "Lacks braces",
        advice: "Without braces { }, only the first statement belongs to this, however the next is indented.",
        example: ["c", "if (n) f(); g();", "if (n) { f(); g(); }"],
    }
    MissingBreak is Telling {
        heading: "Lacks a break",
        advice: "This case has no break, so it falls through into the next one.",
        example: ["c", "switch (n) { case 1: f(); case 2: g(); }", "switch (n) { case 1: f(); break; case 2: g(); }"],
    }
    IntegerDivision is Likely {
        heading: "Has integer division",
        advice: "Both sides of this / are integers, so integer division drops the fraction. Make one a double first.",
        example: ["c", "int n, k; f(n / k);", "int n, k; f(n * 1.0 / k);"],
    }
    FloorDivision is Likely {
        heading: "Has // for /",
        advice: "// is integer division, which drops the fraction. To keep it, use /.",
        example: ["py", "f(n // 2)", "f(n / 2)"],
    }
    TrueDivision is Likely {
        heading: "Keeps a fraction that should be dropped",
        advice: "This division keeps its fraction, and a whole number is needed.",
        example: ["py", "f(n / 2)", "f(n // 2)"],
    }
    NeverSet is Likely {
        heading: "Uses an uninitialised variable",
        advice: "This variable is uninitialised: it is used before it has a value. Give it a first one.",
        example: ["c", "int sum; sum++;", "int sum = 0; sum++;"],
    }
    Overflow is Likely {
        heading: "Overflows an int",
        advice: "This value grows too large for an int, and overflows. Use a larger type, such as long.",
        example: ["c", "int p = 1; p *= n;", "long p = 1; p *= n;"],
    }
    SizeForLength is Likely {
        heading: "Has sizeof for strlen",
        advice: "sizeof is the room that a variable takes, and not the length of its text. Use strlen().",
        example: ["c", "n = sizeof(s);", "n = __builtin_strlen(s);"],
    }
    AddsToText is Likely {
        heading: "Joins numbers to text in place of adding them",
        advice: "After a string, + joins each number on as text. To add them first, put the sum in parentheses.",
        example: ["java", r#"f("Sum: " + a + b);"#, r#"f("Sum: " + (a + b));"#],
    }
    ReadsOneWord is Likely {
        heading: "Reads one word for a line",
        advice: "This reads only one word, up to the first space. Read the whole line.",
        example: ["cpp", "string s; cin >> s;", "string s; std::getline(std::cin >> std::ws, s);"],
    }
    PassedByValue is Likely {
        heading: "Changes a copy of its argument",
        advice: "This function gets a copy of its argument, so the caller's variable does not change. Pass it by reference, with &.",
        example: ["cpp", "void twice(int n) { n *= 2; }", "void twice(int& n) { n *= 2; }"],
    }
    PrintsForReturn is Likely {
        heading: "Prints in place of returning",
        advice: "This prints the value, and the function returns None. Use return.",
        example: ["py", "def f(n): print(n)", "def f(n): return (n)"],
    }
    NoReturn is Likely {
        heading: "Lacks a return",
        advice: "This function works out a value and has no return, so it gives None.",
        example: ["py", "def f(n): n * 2", "def f(n): return n * 2"],
    }
    SameList is Likely {
        heading: "Shares a list in place of copying it",
        advice: "This is another name for the same list, and not a copy. Use copy().",
        example: ["py", "b = a", "b = a.copy()"],
    }
    ResetInLoop is Likely {
        heading: "Resets a variable inside a loop",
        advice: "This resets the variable in each round of the loop. Set it once, before the loop.",
        example: ["c", "while (n) { k = 0; f(); }", "k = 0; while (n) { ; f(); }"],
    }
    ReturnsTooSoon is Likely {
        heading: "Returns in a loop's first round",
        advice: "This returns in the loop's first round, before the rest has been looked at. It belongs after the loop.",
        example: ["c", "while (n) if (k) return 1; else return 0;", "while (n) if (k) return 1; else ; return 0;"],
    }
    InsideLoop is Likely {
        heading: "Has a line inside a loop that belongs after it",
        advice: "This line is inside the loop, and belongs after it. Check the indentation or the braces.",
        example: ["c", "while (n) { f(); g(); }", "while (n) { f(); } g();"],
    }
    OutsideLoop is Likely {
        heading: "Has a line after a loop that belongs inside it",
        advice: "This line is after the loop, and belongs inside it. Check the indentation or the braces.",
        example: ["c", "while (n) { f(); } g();", "while (n) { f(); g(); }"],
    }
    NeverAdvances is Likely {
        heading: "Never changes a loop's variable",
        advice: "The variable that this loop tests does not change in each round, so the loop never ends.",
        example: ["c", "while (i < n) { f(); }", "while (i < n) { f(); i++; }"],
    }
    Quoted is Likely {
        heading: "Has a value in quotes",
        advice: "Something in this line is in quotes, so it is text, and not the number or the variable that it looks like.",
        example: ["c", "f(n == '0');", "f(n == 0);"],
    }
    Boundary is Common {
        heading: "Is off by one at a boundary",
        advice: "This is off by one. Check what should happen exactly at the boundary, or at the last value.",
        example: ["c", "f(i < n);", "f(i <= n);"],
    }
    Start is Common {
        heading: "Starts from the wrong value",
        advice: "This starts from the wrong value. Check what it must be at first.",
        example: ["c", "int p = 0;", "int p = 1;"],
    }
    Overwrites is Common {
        heading: "Has = for +=",
        advice: "This replaces the value in each round of the loop, where it should add to it.",
        example: ["c", "while (n) sum = k;", "while (n) sum += k;"],
    }
    AndOr is Common {
        heading: "Confuses and with or",
        advice: "Check whether both of these conditions must hold (and, &&), or only one (or, ||).",
        example: ["c", "f(a || b || c);", "f(a && b && c);"],
    }
    Precedence is Common {
        heading: "Lacks parentheses",
        advice: "Multiplication and division come before addition and subtraction, so this needs parentheses.",
        example: ["c", "f(a + b / 2);", "f((a + b) / 2);"],
    }
    MissingElse is Common {
        heading: "Has if for else if",
        advice: "This is tested even when the `if` before it was true. Join them with `else if`, or elif in Python.",
        example: ["c", "if (a) f(); if (b) g();", "if (a) f(); else if (b) g();"],
    }
    HoldsNoFraction is Common {
        heading: "Keeps a fraction in an int",
        advice: "An int cannot hold a fraction, and this value may have one.",
        example: ["c", "int mean;", "double mean;"],
    }
    Format is Common {
        heading: "Has a format that does not suit",
        advice: "The format in this line does not suit its values, or the way that they must be read or printed.",
        example: ["c", r#"scanf("%d %d", &x, &y);"#, r#"scanf("%f %f", &x, &y);"#],
    }
    NoSeparator is Common {
        heading: "Prints values with nothing between them",
        advice: "What this prints runs straight into what is printed next.",
        example: ["c", r#"printf("%d", n);"#, r#"printf("%d ", n);"#],
    }
    SmallArray is Common {
        heading: "Has an array that is too small",
        advice: "This array is too small for what is put into it.",
        example: ["c", "char s[50];", "char s[500];"],
    }
    IfForWhile is Anywhere {
        heading: "Has if for while",
        advice: "`if` does this once, and it must be repeated for as long as the condition holds.",
        example: ["c", "if (n) f();", "while (n) f();"],
    }
    WhileForIf is Anywhere {
        heading: "Has while for if",
        advice: "This loop goes round again, where once would be enough.",
        example: ["c", "while (n) f();", "if (n) f();"],
    }
    Comparison is Anywhere {
        heading: "Has the wrong comparison",
        advice: "A comparison in this line is not the one that you need.",
        example: ["c", "f(a < b);", "f(a > b);"],
    }
    Operator is Anywhere {
        heading: "Has the wrong operator",
        advice: "An operator in this line is not the one that you need.",
        example: ["c", "n++;", "n--;"],
    }
    Constant is Anywhere {
        heading: "Has the wrong constant",
        advice: "A constant in this line is not the one that you need.",
        example: ["c", "f(year % 4);", "f(year % 400);"],
    }
    Order is Anywhere {
        heading: "Has values in the wrong order",
        advice: "The values in this line are in the wrong order.",
        example: ["c", "f(a, b, c);", "f(c, a, b);"],
    }
    OffByALittle is Anywhere {
        heading: "Has a value that is off by one or two",
        advice: "A value in this line is one or two away from what it should be.",
        example: ["c", "int n; f(i < n);", "int n; f(i < (n - 2));"],
    }
    Sign is Anywhere {
        heading: "Gets a sign wrong",
        advice: "Check the sign of what this line works out, and how that is dealt with.",
        example: ["c", "d = a - b;", "d = __builtin_fabs(a - b);"],
    }
    ExtraPart is Anywhere {
        heading: "Has more in a line than belongs there",
        advice: "A part of this line does not belong in it.",
        example: ["py", "f(a and b)", "f(a)"],
    }
    ExtraBranch is Anywhere {
        heading: "Takes a branch that it should not",
        advice: "This condition holds when it should not.",
        example: ["c", "if (n) f();", "if (0) f();"],
    }
    ExtraStatement is Anywhere {
        heading: "Has a statement that is out of place",
        advice: "This statement should not run when it does.",
        example: ["c", "f(); g();", "; g();"],
    }
    StatementOrder is Anywhere {
        heading: "Has statements in the wrong order",
        advice: "This statement runs too soon or too late. Check it against its neighbours.",
        example: ["c", "f(); g();", "g(); f();"],
    }
    ConstantForVariable is Anywhere {
        heading: "Has a constant for a variable",
        advice: "A number in this line is fixed, and should depend on a variable.",
        example: ["c", "int n; f(5);", "int n; f(n);"],
    }
    Variable is Anywhere {
        heading: "Has the wrong variable",
        advice: "A variable in this line is not the one that you need.",
        example: ["c", "int i, j; f(i);", "int i, j; f(j);"],
    }
}
