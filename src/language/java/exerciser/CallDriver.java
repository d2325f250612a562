package exerciser;

import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/**
 * Carries out each typed line as a call, and prints what came of it. docs/calls.md gives the form
 * of a reply.
 *
 * <p>Each argument is NAME=CLASS: what a typed line calls one of the student's classes, and its
 * name in full. A method with no class before it is looked for in the first.
 */
final class CallDriver {
    /** The harness turns the first character into a line break, where a line is unfinished. */
    private static final String REPLY = "\u001e=> ";

    private CallDriver() {}

    public static void main(String[] arguments) throws IOException {
        InputStream keyboard = System.in;
        PrintStream screen = System.out;
        keepOpen(keyboard, screen);
        Interpreter interpreter = new Interpreter(arguments);
        for (String line = readLine(keyboard); line != null; line = readLine(keyboard)) {
            if (!line.trim().isEmpty()) {
                String reply = replyTo(line, interpreter);
                screen.println(REPLY + reply);
                screen.flush();
            }
        }
        System.exit(0);
    }

    /** Closing a Scanner closes System.in, which the next call still needs. So it is with System.out. */
    private static void keepOpen(InputStream keyboard, PrintStream screen) throws IOException {
        System.setIn(new FilterInputStream(keyboard) {
            @Override
            public void close() {}
        });
        System.setOut(new PrintStream(screen, true, "UTF-8") {
            @Override
            public void close() {
                flush();
            }
        });
    }

    /** It takes no more than the line, since what follows may be for the student's own Scanner. */
    private static String readLine(InputStream keyboard) throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        for (int next = keyboard.read(); next != '\n'; next = keyboard.read()) {
            if (next < 0) {
                return line.size() > 0 ? line.toString("UTF-8") : null;
            }
            line.write(next);
        }
        return line.toString("UTF-8");
    }

    private static String replyTo(String line, Interpreter interpreter) {
        try {
            return interpreter.carryOut(line);
        } catch (Refusal refusal) {
            return "error: " + refusal.getMessage();
        } catch (InvocationTargetException | ExceptionInInitializerError wrapper) {
            return raised(wrapper.getCause());
        } catch (ReflectiveOperationException | RuntimeException | LinkageError | StackOverflowError other) {
            return raised(other);
        }
    }

    /** An exception of the student's own also counts as those that it is derived from. */
    private static String raised(Throwable thrown) {
        System.err.print(Traces.of(thrown));
        List<String> bases = new ArrayList<>();
        for (Class<?> kind = thrown.getClass(); Values.isStudents(kind); kind = kind.getSuperclass()) {
            bases.add(kind.getSuperclass().getSimpleName());
        }
        return "raises " + thrown.getClass().getSimpleName()
                + (bases.isEmpty() ? "" : " (" + String.join(", ", bases) + ")")
                + (thrown.getMessage() == null ? "" : ": " + Values.escaped(thrown.getMessage(), '\0'));
    }
}
