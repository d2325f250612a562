package exerciser;

import java.util.ArrayList;
import java.util.List;

/** What one test came to. If it has several sets of parameters, it passes only if none of them fails. */
final class TestReport {
    /** Starts the message of what stands in for a method that did not compile. */
    private static final String UNBUILT = "exerciser: ";
    private static final int LONGEST_FIELD = 20_000;

    /** Its class, without the package and with dots between nested ones. */
    final String owner;
    final String name;
    String description = "";
    /** The first failure, and the parameters that it came with, if the test has any. */
    Throwable thrown;
    private String part;
    /** Whether it ran out of the framework's time only because it had to wait for a processor. */
    boolean wasStarved;
    private final List<String> skips = new ArrayList<>();
    private int passes;

    TestReport(String owner, String name) {
        this.owner = owner;
        this.name = name;
    }

    static String ownerOf(String className) {
        return className.substring(className.lastIndexOf('.') + 1).replace('$', '.');
    }

    boolean is(TestReport other) {
        return other != null && owner.equals(other.owner) && name.equals(other.name);
    }

    void pass() {
        passes++;
    }

    void skip(String why) {
        skips.add(String.valueOf(why));
    }

    void fail(Throwable failure, String parameters) {
        if (thrown == null) {
            thrown = failure;
            part = parameters;
            while (thrown.getCause() != null && isWrapper(thrown)) {
                thrown = thrown.getCause();
            }
        }
    }

    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof ExceptionInInitializerError || thrown.getClass() == Exception.class;
    }

    /** Each field with a NUL after it. */
    String fields() {
        String[] result = result();
        String[] fields = {owner, name, result[0], Integer.toString(skips.size()), "", "", "", description, result[1], result[2]};
        StringBuilder text = new StringBuilder();
        for (String field : fields) {
            text.append(field.substring(0, Math.min(field.length(), LONGEST_FIELD)).replace("\0", "\\0")).append('\0');
        }
        return text.toString();
    }

    /** Its word, its message and its trace. */
    private String[] result() {
        if (thrown == null) {
            String word = passes > 0 ? "passed" : skips.isEmpty() ? "absent" : "skipped";
            return new String[] {word, skips.isEmpty() ? "" : skips.get(0), ""};
        }
        String message = thrown.getMessage() == null ? "" : thrown.getMessage();
        if (thrown instanceof LinkageError && message.startsWith(UNBUILT)) {
            return new String[] {"unbuilt", message.substring(UNBUILT.length()), ""};
        }
        if (thrown instanceof AssertionError || Timeouts.limitOf(thrown) > 0) {
            Throwable traced = thrown.getCause() == null ? thrown : thrown.getCause();
            return new String[] {wasStarved ? "starved" : "failed", (part + " " + message).trim(), Traces.of(traced)};
        }
        return new String[] {"raised", part, Traces.of(thrown)};
    }
}
