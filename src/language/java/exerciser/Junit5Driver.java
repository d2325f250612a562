package exerciser;

import java.lang.reflect.Method;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs one test of a JUnit 5 suite. */
final class Junit5Driver implements TestExecutionListener {
    private final TestReport report = new TestReport();

    private Junit5Driver() throws java.io.IOException {}

    public static void main(String[] arguments) throws Exception {
        Junit5Driver driver = new Junit5Driver();
        Class<?> suite = TestReport.classOf(arguments);
        String name = TestReport.methodOf(arguments);
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (Method method : ReflectionSupport.findMethods(suite, any -> any.getName().equals(name), HierarchyTraversalMode.TOP_DOWN)) {
            request.selectors(DiscoverySelectors.selectMethod(suite, method));
        }
        LauncherFactory.create().execute(request.build(), driver);
        driver.report.sendAndEnd();
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        report.skip(reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Throwable thrown = result.getThrowable().orElse(new AssertionError());
        if (result.getStatus() == TestExecutionResult.Status.FAILED) {
            boolean isOneOfMany = test.getUniqueId().matches(".*:#\\d+\\]");
            report.fail(thrown, isOneOfMany ? test.getDisplayName() : "");
        } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
            report.skip(String.valueOf(thrown.getMessage()));
        } else if (test.isTest()) {
            report.pass();
        }
    }
}
