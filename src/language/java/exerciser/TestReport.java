package exerciser;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/**
 * One test's own result. src/run/test_report.rs gives its form. A test with several sets of
 * parameters passes only if they all do.
 */
final class TestReport {
    /** Starts the message of what stands in for a method that did not compile. */
    private static final String UNBUILT = "exerciser: ";

    private final String key;
    /** A test may leave System.out replaced, or null. */
    private final PrintStream screen = System.out;
    private String[] failure;
    private int passes;

    /** It takes the key before any of the student's code has run. */
    TestReport() throws IOException {
        Path file = Paths.get(".exerciser", "key");
        key = new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
        Files.delete(file);
    }

    /** The arguments are the suite's package, with its dot, and the test's id. */
    static Class<?> classOf(String[] arguments) throws ClassNotFoundException {
        String classes = arguments[1].substring(0, arguments[1].lastIndexOf('.'));
        return Class.forName(arguments[0] + classes.replace('.', '$'), false, TestReport.class.getClassLoader());
    }

    static String methodOf(String[] arguments) {
        return arguments[1].substring(arguments[1].lastIndexOf('.') + 1);
    }

    void pass() {
        passes++;
    }

    void skip(String why) {
        note("skipped", why, "");
    }

    /** `part` names the parameters, if the test has any. */
    void fail(Throwable thrown, String part) {
        Throwable cause = thrown;
        while (cause.getCause() != null && !(cause instanceof AssertionError) && isWrapper(cause)) {
            cause = cause.getCause();
        }
        String message = cause.getMessage() == null ? "" : cause.getMessage();
        if (cause instanceof LinkageError && message.startsWith(UNBUILT)) {
            note("unbuilt", message.substring(UNBUILT.length()), "");
        } else if (cause instanceof AssertionError || cause.getClass().getName().endsWith("TimedOutException")) {
            Throwable traced = cause.getCause() == null ? cause : cause.getCause();
            note("failed", (part + " " + message).trim(), Traces.of(traced));
        } else {
            note("raised", part, Traces.of(cause));
        }
    }

    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof ExceptionInInitializerError || thrown.getClass() == Exception.class;
    }

    private void note(String outcome, String message, String trace) {
        if (failure == null) {
            failure = new String[] {outcome, "", message.replace("\0", "\\0"), trace.replace("\0", "\\0")};
        }
    }

    /** A thread that the student's code has left running must not hold up the verdict. */
    void sendAndEnd() throws IOException {
        if (passes == 0) {
            skip("the framework did not run it");
        }
        note("passed", "", "");
        String report = key + "\0" + String.join("\0", failure);
        Files.write(Paths.get(".exerciser", "report"), report.getBytes(StandardCharsets.UTF_8));
        screen.flush();
        Runtime.getRuntime().halt(0);
    }
}
