package exerciser;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Has JUnit 4 find a suite's tests, and run one. It knows JUnit 3's too. */
final class Junit4Driver extends TestDriver {
    /** What JUnit calls the test that stands for a class that it cannot run. */
    private static final String BROKEN_CLASS = "initializationError";

    public static void main(String[] classes) throws Exception {
        new Junit4Driver().carryOutOrder(classes);
    }

    @Override
    List<TestReport> find(List<Class<?>> classes) {
        List<TestReport> tests = new ArrayList<>();
        for (Runner runner : runnersOf(classes)) {
            addTests(runner.getDescription(), tests);
        }
        return tests;
    }

    @Override
    void run(List<Class<?>> classes, TestReport test) {
        Filter filter = only(test);
        for (Runner runner : runnersOf(classes)) {
            if (filter.shouldRun(runner.getDescription())) {
                JUnitCore core = new JUnitCore();
                core.addListener(listenerFor(test));
                boolean canFilter = runner instanceof org.junit.runner.manipulation.Filterable;
                core.run(canFilter ? Request.runner(runner).filterWith(filter) : Request.runner(runner));
                return;
            }
        }
    }

    private static List<Runner> runnersOf(List<Class<?>> classes) {
        List<Runner> runners = new ArrayList<>();
        for (Class<?> type : classes) {
            if (holdsTests(type)) {
                runners.add(Request.aClass(type).getRunner());
            }
        }
        return runners;
    }

    private static boolean holdsTests(Class<?> type) {
        boolean hasTests = type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
        for (Method method : type.getMethods()) {
            hasTests |= method.isAnnotationPresent(org.junit.Test.class) || method.getReturnType() == junit.framework.Test.class;
        }
        return hasTests && !Modifier.isAbstract(type.getModifiers());
    }

    private static void addTests(Description description, List<TestReport> tests) {
        TestReport test = testOf(description);
        if (test != null) {
            tests.add(test);
        }
        for (Description child : description.getChildren()) {
            addTests(child, tests);
        }
    }

    /** Null for a class. */
    private static TestReport testOf(Description description) {
        String method = description.getMethodName();
        if (method == null || !description.isTest()) {
            return null;
        }
        String name = method.substring(0, method.length() - parametersOf(description).length());
        return new TestReport(TestReport.ownerOf(description.getClassName()), name);
    }

    /** `[2]`, for the test `adds[2]`. */
    private static String parametersOf(Description test) {
        String method = test.getMethodName();
        return method == null || method.indexOf('[') < 1 ? "" : method.substring(method.indexOf('['));
    }

    private static boolean bearsOn(Description description, TestReport test) {
        TestReport own = testOf(description);
        return test.is(own) || (own != null && own.name.equals(BROKEN_CLASS) && test.owner.startsWith(own.owner));
    }

    private static Filter only(TestReport test) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description description) {
                for (Description child : description.getChildren()) {
                    if (shouldRun(child)) {
                        return true;
                    }
                }
                return bearsOn(description, test);
            }

            @Override
            public String describe() {
                return test.name;
            }
        };
    }

    private RunListener listenerFor(TestReport test) {
        return new RunListener() {
            private boolean isSkipped;

            @Override
            public void testStarted(Description description) {
                isSkipped = false;
                testStarts();
            }

            @Override
            public void testFinished(Description description) {
                if (!isSkipped && bearsOn(description, test)) {
                    test.pass();
                }
            }

            @Override
            public void testFailure(Failure failure) {
                testFails();
                if (testOf(failure.getDescription()) == null || bearsOn(failure.getDescription(), test)) {
                    test.fail(failure.getException(), parametersOf(failure.getDescription()));
                }
            }

            @Override
            public void testAssumptionFailure(Failure failure) {
                isSkipped = true;
                test.skip(failure.getMessage());
            }

            @Override
            public void testIgnored(Description description) {
                test.skip("it is marked to be ignored");
            }
        };
    }
}
