package exerciser;

import java.util.ArrayList;
import java.util.List;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Has the JUnit Platform find a suite's tests, and run one. */
final class Junit5Driver extends TestDriver {
    private final Launcher launcher = LauncherFactory.create();

    public static void main(String[] classes) throws Exception {
        new Junit5Driver().carryOutOrder(classes);
    }

    @Override
    List<TestReport> find(List<Class<?>> classes) {
        List<TestReport> tests = new ArrayList<>();
        TestPlan plan = launcher.discover(requestFor(classes).build());
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier found : plan.getDescendants(engine)) {
                TestReport test = testOf(found.getSource().orElse(null));
                if (test != null) {
                    test.description = found.getDisplayName().startsWith(test.name) ? "" : found.getDisplayName();
                    tests.add(test);
                }
            }
        }
        return tests;
    }

    @Override
    void run(List<Class<?>> classes, TestReport test) {
        PostDiscoveryFilter only = (TestDescriptor found) -> FilterResult.includedIf(test.is(testOf(found.getSource().orElse(null))));
        launcher.execute(requestFor(classes).filters(only).build(), listenerFor(test));
    }

    private static LauncherDiscoveryRequestBuilder requestFor(List<Class<?>> classes) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : classes) {
            request.selectors(DiscoverySelectors.selectClass(type));
        }
        return request;
    }

    /** Null unless the source is a method. */
    private static TestReport testOf(TestSource source) {
        if (!(source instanceof MethodSource)) {
            return null;
        }
        MethodSource method = (MethodSource) source;
        return new TestReport(TestReport.ownerOf(method.getClassName()), method.getMethodName());
    }

    private TestExecutionListener listenerFor(TestReport test) {
        return new TestExecutionListener() {
            @Override
            public void executionStarted(TestIdentifier part) {
                testStarts();
            }

            @Override
            public void executionSkipped(TestIdentifier part, String reason) {
                test.skip(reason);
            }

            @Override
            public void executionFinished(TestIdentifier part, TestExecutionResult result) {
                if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                    testFails();
                    boolean isOneOfMany = part.getUniqueId().matches(".*:#\\d+\\]");
                    test.fail(result.getThrowable().orElse(new AssertionError()), isOneOfMany ? part.getDisplayName() : "");
                } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                    test.skip(result.getThrowable().orElse(new AssertionError()).getMessage());
                } else if (part.isTest()) {
                    test.pass();
                }
            }
        };
    }
}
