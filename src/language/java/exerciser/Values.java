package exerciser;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;

/** Values as a reply shows them. Equal values are shown alike, so sets and maps are sorted. */
final class Values {
    private static final int DEEPEST = 200;
    private static final String SPECIAL = "\n\t\r\b\f\0\\";
    private static final String ESCAPES = "ntrbf0\\";

    private Values() {}

    static String show(Object value) {
        return show(value, 0);
    }

    private static String show(Object value, int depth) {
        if (depth > DEEPEST) {
            throw new Refusal("its value holds itself, or is nested over " + DEEPEST + " deep");
        } else if (value == null) {
            return "null";
        } else if (value instanceof String) {
            return '"' + escaped((String) value, '"') + '"';
        } else if (value instanceof Character) {
            return "'" + escaped(value.toString(), '\'') + "'";
        } else if (value instanceof Float) {
            return value + (Float.isFinite((Float) value) ? "f" : "");
        } else if (value instanceof Number || value instanceof Boolean) {
            return value.toString();
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).getDeclaringClass().getSimpleName() + "." + ((Enum<?>) value).name();
        } else if (value instanceof Map) {
            List<String> pairs = new ArrayList<>();
            ((Map<?, ?>) value).forEach((key, item) -> pairs.add(show(key, depth + 1) + ": " + show(item, depth + 1)));
            return sorted(pairs);
        } else if (isContainer(value)) {
            List<String> items = new ArrayList<>();
            itemsOf(value).forEach(item -> items.add(show(item, depth + 1)));
            return value instanceof Set ? sorted(items) : "[" + String.join(", ", items) + "]";
        }
        String text = String.valueOf(value.toString());
        boolean hasText = !text.startsWith(value.getClass().getName() + "@");
        return "<" + value.getClass().getSimpleName() + (hasText ? " " + show(text) : "") + ">";
    }

    private static String sorted(List<String> items) {
        Collections.sort(items);
        return "{" + String.join(", ", items) + "}";
    }

    static boolean canChange(Object value) {
        return isContainer(value) || value instanceof StringBuilder || value instanceof StringBuffer;
    }

    static boolean isContainer(Object value) {
        return value instanceof Collection || value instanceof Map || value != null && value.getClass().isArray();
    }

    private static List<Object> itemsOf(Object container) {
        if (container instanceof PriorityQueue) {
            return inOrderOfLeaving((PriorityQueue<?>) container);
        } else if (container instanceof Collection) {
            return new ArrayList<>((Collection<?>) container);
        }
        List<Object> items = new ArrayList<>();
        for (int index = 0; index < Array.getLength(container); index++) {
            items.add(Array.get(container, index));
        }
        return items;
    }

    /** A heap's inner order depends on how it was filled, and so does that of items that tie. */
    private static <T> List<Object> inOrderOfLeaving(PriorityQueue<T> heap) {
        List<T> items = new ArrayList<>(heap);
        items.sort(Comparator.comparing(item -> show(item)));
        items.sort(heap.comparator());
        return new ArrayList<>(items);
    }

    static boolean isStudents(Class<?> kind) {
        return kind.getClassLoader() == Values.class.getClassLoader();
    }

    static String escaped(String text, char quote) {
        StringBuilder escaped = new StringBuilder();
        for (char next : text.toCharArray()) {
            if (SPECIAL.indexOf(next) >= 0) {
                escaped.append('\\').append(ESCAPES.charAt(SPECIAL.indexOf(next)));
            } else if (next < ' ') {
                escaped.append(String.format("\\u%04x", (int) next));
            } else {
                escaped.append(next == quote ? "\\" : "").append(next);
            }
        }
        return escaped.toString();
    }

    /** The text of a literal, which is given with its quotes. */
    static String unescaped(String literal) {
        StringBuilder text = new StringBuilder();
        for (int at = 1; at < literal.length() - 1; at++) {
            char next = literal.charAt(at);
            if (next == '\\' && literal.substring(at + 1).matches("u\\p{XDigit}{4}.*")) {
                next = (char) Integer.parseInt(literal.substring(at + 2, at + 6), 16);
                at += 5;
            } else if (next == '\\') {
                next = literal.charAt(++at);
                next = ESCAPES.indexOf(next) < 0 ? next : SPECIAL.charAt(ESCAPES.indexOf(next));
            }
            text.append(next);
        }
        return text.toString();
    }
}
