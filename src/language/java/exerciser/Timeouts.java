package exerciser;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** JUnit's timeouts go by the clock, so on a busy machine they can fail a right program. */
final class Timeouts {
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private final Set<Thread> others = Thread.getAllStackTraces().keySet();
    private long ownTimeAtStart;
    private long ownTimeAtEnd;

    /** In nanoseconds, or 0 if this is no timeout. */
    static long limitOf(Throwable thrown) {
        String words = "(?:timed out after|exceeded timeout of) ([0-9]{1,7}) (ms|millisecond|second|minute)";
        Matcher found = Pattern.compile(words).matcher(String.valueOf(thrown.getMessage()));
        if (!found.find()) {
            return 0;
        }
        long unit = found.group(2).equals("minute") ? 60_000 : found.group(2).equals("second") ? 1000 : 1;
        return Long.parseLong(found.group(1)) * unit * 1_000_000;
    }

    /** The test itself starts now. */
    void start() {
        if (ownTimeAtEnd == 0) {
            ownTimeAtStart = threads.getCurrentThreadCpuTime();
        }
    }

    /** Only its first failure counts. */
    void stop() {
        if (ownTimeAtEnd == 0) {
            ownTimeAtEnd = threads.getCurrentThreadCpuTime();
        }
    }

    /** Whether the test gets to its end in less processor time than it was allowed. Its thread may still be running. */
    boolean wasStarved(Throwable thrown) throws InterruptedException {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        if (Pattern.compile("Thread\\.sleep|Object\\.wait|Unsafe\\.park|InterruptedException").matcher(trace.toString()).find()) {
            return false;
        }
        long limit = limitOf(thrown);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            while (!others.contains(thread) && thread.getState() == Thread.State.RUNNABLE) {
                if (timeOf(thread) >= limit) {
                    return false;
                }
                Thread.sleep(1);
            }
        }
        return ownTimeAtEnd - ownTimeAtStart < limit;
    }

    /** Its replacement came only with Java 19. */
    @SuppressWarnings("deprecation")
    private long timeOf(Thread thread) {
        return threads.getThreadCpuTime(thread.getId());
    }
}
