package exerciser;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one line of literals, variables, calls and `new`, and carries it out as it goes. */
final class Interpreter {
    private static final Pattern TOKEN = Pattern.compile(
            "\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]|\\\\.\\w*)'"
            + "|-?(?:\\d[\\d_]*\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?[lLfFdD]?|[\\p{L}_$][\\p{L}\\w$]*|\\S");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\s*(?:([\\w.]+)([\\w<>,\\[\\] ]*[\\] >]))?\\s*(\\w+)\\s*=(.*)");
    private static final Object NOTHING = new Object();
    private static final List<Class<?>> PRIMITIVES = Arrays.<Class<?>>asList(
            int.class, long.class, double.class, float.class, boolean.class, char.class, short.class, byte.class);

    /** Each class of the student's in full, by what a typed line calls it. */
    private final Map<String, String> classes = new LinkedHashMap<>();
    private final Map<String, Object> variables = new HashMap<>();
    private final Deque<String> tokens = new ArrayDeque<>();
    /** What the latest call did to its arguments. */
    private String changes = "";

    Interpreter(String[] arguments) {
        for (String argument : arguments) {
            classes.putIfAbsent(argument.split("=")[0], argument.split("=")[1]);
        }
    }

    String carryOut(String line) throws ReflectiveOperationException {
        Matcher assignment = ASSIGNMENT.matcher(line);
        if (!assignment.matches()) {
            Object value = evaluate(line);
            return (value == NOTHING ? "nothing" : Values.show(value)) + changes;
        }
        Object value = evaluate(assignment.group(4));
        String declared = assignment.group(1);
        if (declared != null && !declared.equals("var") && (value instanceof Arguments.Brackets || value instanceof Number)) {
            value = convert(value, arrayOf(findClass(declared), assignment.group(2).split("\\[", -1).length - 1));
        }
        if (value != null && classes.containsKey(declared) && !assignment.group(2).contains("[") && !findClass(declared).isInstance(value)) {
            throw new Refusal(value.getClass().getSimpleName() + " does not extend or implement " + declared);
        }
        variables.put(assignment.group(3), value);
        return "nothing";
    }

    private Object evaluate(String text) throws ReflectiveOperationException {
        tokens.clear();
        changes = "";
        for (Matcher token = TOKEN.matcher(text); token.find(); ) {
            tokens.add(token.group());
        }
        Object value = expression();
        skip(";");
        if (!tokens.isEmpty()) {
            throw unreadable(tokens.peek());
        }
        return value;
    }

    private Object expression() throws ReflectiveOperationException {
        Object value = primary();
        while (true) {
            if (skip(".")) {
                value = member(value, next());
            } else if (skip("[")) {
                value = Array.get(value, (Integer) convert(list("]").get(0), int.class));
            } else {
                return value;
            }
        }
    }

    private Object primary() throws ReflectiveOperationException {
        String token = next();
        if (token.equals("[") || token.equals("{")) {
            return list(token.equals("[") ? "]" : "}");
        } else if (token.equals("new")) {
            return created();
        } else if (token.equals("true") || token.equals("false") || token.equals("null")) {
            return token.equals("null") ? null : Boolean.valueOf(token);
        } else if (token.length() > 1 && (token.startsWith("\"") || token.startsWith("'"))) {
            return token.startsWith("'") ? (Object) Values.unescaped(token).charAt(0) : Values.unescaped(token);
        } else if (token.matches("-?\\.?\\d.*")) {
            return number(token.replace("_", ""));
        } else if (!Character.isJavaIdentifierStart(token.charAt(0))) {
            throw unreadable(token);
        } else if ("(".equals(tokens.peek())) {
            return staticMember(findClass(classes.keySet().iterator().next()), token);
        } else if (variables.containsKey(token)) {
            return variables.get(token);
        }
        Class<?> kind = findClass(token);
        expect(".");
        return staticMember(kind, next());
    }

    private static Object number(String literal) {
        if (literal.matches("-?\\d{1,19}[lL]?")) {
            long whole = Long.parseLong(literal.replaceAll("[lL]", ""));
            return whole == (int) whole && literal.matches("-?\\d+") ? (Object) (int) whole : (Object) whole;
        }
        return literal.matches(".*[fF]") ? (Object) Float.valueOf(literal) : (Object) Double.valueOf(literal);
    }

    /** What follows `new`. */
    private Object created() throws ReflectiveOperationException {
        Class<?> kind = findClass(next());
        for (int open = skip("<") ? 1 : 0; open > 0; ) {
            String token = next();
            open += token.equals("<") ? 1 : token.equals(">") ? -1 : 0;
        }
        if (skip("(")) {
            return call(Members.constructors(kind), null, list(")"));
        }
        List<Object> lengths = new ArrayList<>();
        int depth = 0;
        for (; skip("["); depth++) {
            lengths.addAll(list("]"));
        }
        if (lengths.isEmpty()) {
            expect("{");
            return convert(list("}"), arrayOf(kind, depth));
        }
        int[] sizes = lengths.stream().mapToInt(length -> (Integer) convert(length, int.class)).toArray();
        return Array.newInstance(arrayOf(kind, depth - sizes.length), sizes);
    }

    private Object staticMember(Class<?> kind, String name) throws ReflectiveOperationException {
        if (skip("(")) {
            return call(Members.methods(kind, name, true), null, list(")"));
        }
        if (classes.containsKey(name) && skip(".")) {
            return staticMember(findClass(name), next());
        }
        return Members.field(kind, name, null);
    }

    private Object member(Object object, String name) throws ReflectiveOperationException {
        if (object == null || object == NOTHING) {
            throw new Refusal("what comes before ." + name + " is " + (object == null ? "null" : "nothing"));
        } else if (skip("(")) {
            return call(Members.methods(object.getClass(), name, false), object, list(")"));
        }
        boolean isLength = object.getClass().isArray() && name.equals("length");
        return isLength ? (Object) Array.getLength(object) : Members.field(object.getClass(), name, object);
    }

    private Object call(List<Executable> candidates, Object object, List<Object> values) throws ReflectiveOperationException {
        for (Arguments.Fit fit : Arguments.Fit.values()) {
            for (Executable candidate : candidates) {
                Object[] arguments = Arguments.fit(values, candidate, fit);
                if (arguments != null) {
                    keepConverted(values, arguments);
                    return invoke(candidate, object, arguments);
                }
            }
        }
        String taker = candidates.isEmpty() ? "this class" : Members.signature(candidates.get(0));
        throw new Refusal(taker + " cannot take these arguments");
    }

    /** A variable that held brackets now holds the array or the list that the call may change. */
    private void keepConverted(List<Object> values, Object[] arguments) {
        for (int index = 0; index < Math.min(values.size(), arguments.length); index++) {
            Object typed = values.get(index);
            Object converted = arguments[index];
            variables.replaceAll((name, value) -> value == typed && typed instanceof Arguments.Brackets ? converted : value);
        }
    }

    private Object invoke(Executable target, Object object, Object[] arguments) throws ReflectiveOperationException {
        List<String> before = containersIn(arguments);
        Object value = target instanceof Method
                ? ((Method) target).invoke(object, arguments)
                : ((Constructor<?>) target).newInstance(arguments);
        List<String> after = containersIn(arguments);
        changes = "";
        for (int index = 0; index < arguments.length; index++) {
            if (!before.get(index).equals(after.get(index))) {
                changes += "; argument " + (index + 1) + " is now " + after.get(index);
            }
        }
        return target instanceof Method && ((Method) target).getReturnType() == void.class ? NOTHING : value;
    }

    /** Each array, list, map or builder as it is shown, and the empty text for any other value. */
    private static List<String> containersIn(Object[] arguments) {
        List<String> shown = new ArrayList<>();
        for (Object argument : arguments) {
            shown.add(Values.canChange(argument) ? Values.show(argument) : "");
        }
        return shown;
    }

    /** The values up to the bracket that closes them. */
    private Arguments.Brackets list(String closing) throws ReflectiveOperationException {
        Arguments.Brackets values = new Arguments.Brackets();
        while (!skip(closing)) {
            values.add(expression());
            if (!closing.equals(tokens.peek())) {
                expect(",");
            }
        }
        return values;
    }

    private Class<?> findClass(String name) {
        for (Class<?> primitive : PRIMITIVES) {
            if (primitive.getName().equals(name)) {
                return primitive;
            }
        }
        for (String full : Arrays.asList(classes.getOrDefault(name, name), "java.lang." + name, "java.util." + name, "java.math." + name)) {
            try {
                return Class.forName(full, false, Interpreter.class.getClassLoader());
            } catch (ClassNotFoundException elsewhere) {
                // It may be in the next package.
            }
        }
        throw new Refusal("there is nothing called " + name);
    }

    private static Class<?> arrayOf(Class<?> kind, int depth) {
        return depth == 0 ? kind : Array.newInstance(arrayOf(kind, depth - 1), 0).getClass();
    }

    private static Object convert(Object value, Class<?> kind) {
        Object converted = Arguments.convert(value, kind, Arguments.Fit.LOOSE);
        if (converted == Arguments.NO_FIT) {
            throw new Refusal(Values.show(value) + " is not of the type " + kind.getSimpleName());
        }
        return converted;
    }

    private String next() {
        if (tokens.isEmpty()) {
            throw new Refusal("this line ends too soon");
        }
        return tokens.poll();
    }

    private boolean skip(String token) {
        return token.equals(tokens.peek()) && tokens.poll() != null;
    }

    private void expect(String wanted) {
        String token = next();
        if (!token.equals(wanted)) {
            throw unreadable(token);
        }
    }

    private static Refusal unreadable(String token) {
        return new Refusal("this line cannot be read at " + token);
    }
}
