package exerciser;

import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs one test of a JUnit 4 or JUnit 3 suite. */
final class Junit4Driver extends RunListener {
    private final TestReport report = new TestReport();

    private Junit4Driver() throws java.io.IOException {}

    public static void main(String[] arguments) throws Exception {
        Junit4Driver driver = new Junit4Driver();
        JUnitCore core = new JUnitCore();
        core.addListener(driver);
        core.run(Request.aClass(TestReport.classOf(arguments)).filterWith(named(TestReport.methodOf(arguments))));
        driver.report.sendAndEnd();
    }

    private static Filter named(String method) {
        return new Filter() {
            @Override
            public boolean shouldRun(Description test) {
                return (method + parametersOf(test)).equals(test.getMethodName())
                        || test.getChildren().stream().anyMatch(this::shouldRun);
            }

            @Override
            public String describe() {
                return method;
            }
        };
    }

    /** `[2]`, for the test `adds[2]`. */
    private static String parametersOf(Description test) {
        return test.getMethodName() == null ? "" : test.getMethodName().replaceFirst("^[^\\[]*", "");
    }

    @Override
    public void testFinished(Description test) {
        report.pass();
    }

    @Override
    public void testFailure(Failure failure) {
        report.fail(failure.getException(), parametersOf(failure.getDescription()));
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        report.skip(String.valueOf(failure.getMessage()));
    }
}
