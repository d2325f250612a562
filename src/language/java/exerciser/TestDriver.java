package exerciser;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/**
 * Names the tests of a suite, or runs some of them and reports each one's own result. Its arguments are the
 * suite's classes. src/run/tests/driven.rs gives the forms of the order and the report.
 */
abstract class TestDriver {
    private static final String OUTPUT_MARK = "\u001e\u001fexerciser\u001f\u001e";

    /** A test may leave these replaced, or null. */
    private final PrintStream[] screens = {System.out, System.err};
    private OutputStream reports;
    private String key;
    /** Only a test that runs alone is timed. */
    private Timeouts timeouts;

    /** Each test of these classes, as many times as the framework has it. */
    abstract List<TestReport> find(List<Class<?>> classes);

    abstract void run(List<Class<?>> classes, TestReport test);

    void testStarts() {
        if (timeouts != null) {
            timeouts.start();
        }
    }

    void testFails() {
        if (timeouts != null) {
            timeouts.stop();
        }
    }

    /** It takes the order before any of the student's code has run. */
    void carryOutOrder(String[] classNames) throws IOException, InterruptedException {
        Path file = Paths.get(".exerciser", "order");
        String[] order = new String(Files.readAllBytes(file), StandardCharsets.UTF_8).split("\0", -1);
        Files.delete(file);
        key = order[0];
        reports = new FileOutputStream(".exerciser/report");
        if (order.length == 1) {
            name(classNames);
        } else if (order.length == 3) {
            runAlone(classNames, new TestReport(order[1], order[2]));
        } else {
            runTogether(classNames, order);
        }
        for (PrintStream screen : screens) {
            screen.flush();
        }
        // A thread that the student's code has left running must not hold up the verdict.
        Runtime.getRuntime().halt(0);
    }

    private void name(String[] classNames) throws IOException {
        List<TestReport> tests = new ArrayList<>();
        try {
            tests = find(load(classNames, ClassLoader.getSystemClassLoader()));
        } catch (ClassNotFoundException | RuntimeException | Error thrown) {
            tests.add(new TestReport("", ""));
            tests.get(0).fail(thrown, "");
        }
        for (TestReport test : tests) {
            test.pass();
            send(test);
        }
    }

    private void runAlone(String[] classNames, TestReport test) throws IOException, InterruptedException {
        timeouts = new Timeouts();
        runWith(ClassLoader.getSystemClassLoader(), classNames, test);
        test.wasStarved = isTimeout(test) && timeouts.wasStarved(test.thrown);
        send(test);
    }

    /** It stops where a test may have spoilt the next. */
    private void runTogether(String[] classNames, String[] order) throws IOException {
        Surroundings surroundings = new Surroundings();
        for (int index = 1; index < order.length; index += 2) {
            TestReport test = new TestReport(order[index], order[index + 1]);
            runWith(surroundings.freshLoader(), classNames, test);
            // Only a run of its own can say whose fault a timeout is.
            test.wasStarved = isTimeout(test);
            send(test);
            if (test.wasStarved || test.thrown instanceof VirtualMachineError || !surroundings.restore()) {
                return;
            }
        }
    }

    private static boolean isTimeout(TestReport test) {
        return test.thrown != null && Timeouts.limitOf(test.thrown) > 0;
    }

    private void runWith(ClassLoader loader, String[] classNames, TestReport test) {
        for (PrintStream screen : screens) {
            screen.print(OUTPUT_MARK);
            screen.flush();
        }
        Thread.currentThread().setContextClassLoader(loader);
        try {
            run(load(classNames, loader), test);
        } catch (ClassNotFoundException | RuntimeException | Error thrown) {
            test.fail(thrown, "");
        }
    }

    private static List<Class<?>> load(String[] names, ClassLoader loader) throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : names) {
            classes.add(Class.forName(name, false, loader));
        }
        for (int index = 0; index < classes.size(); index++) {
            for (Class<?> inner : classes.get(index).getDeclaredClasses()) {
                if (java.lang.reflect.Modifier.isStatic(inner.getModifiers())) {
                    classes.add(inner);
                }
            }
        }
        return classes;
    }

    private void send(TestReport test) throws IOException {
        reports.write(key.concat("\0").concat(test.fields()).getBytes(StandardCharsets.UTF_8));
    }
}
