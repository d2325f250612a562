/** Put after a copy of a reference, so it can import nothing. language/probes.rs gives the log's format. */
final class ExerciserProbes {
    private static final int[] VISITS = new int[4096];
    private static java.io.FileOutputStream log;

    static boolean at(int site) {
        return compared(site, Double.NaN, 0);
    }

    static boolean compared(int site, Object left, Object right) {
        return at(site);
    }

    static boolean compared(int site, double left, double right) {
        if (VISITS[site % VISITS.length]++ >= 40) {
            return true;
        }
        // The first use of `+` on strings would take longer than a short run.
        StringBuilder line = new StringBuilder().append(site).append(' ').append(left).append(' ').append(right);
        try {
            if (log == null) {
                log = new java.io.FileOutputStream(".exerciser-probes", true);
            }
            log.write(line.append('\n').toString().getBytes());
        } catch (java.io.IOException error) {
            throw new java.io.UncheckedIOException(error);
        }
        return true;
    }

    // Each of these gives its second argument back, and ends the run if the arithmetic would overflow.

    static int plus(int left, int right) {
        check((long) left + right == left + right);
        return right;
    }

    static long plus(long left, long right) {
        check(Math.abs((double) left + right) < Long.MAX_VALUE);
        return right;
    }

    static float plus(float left, float right) {
        return right;
    }

    static double plus(double left, double right) {
        return right;
    }

    static <T> T plus(Object left, T right) {
        return right;
    }

    static int times(int left, int right) {
        check((long) left * right == left * right);
        return right;
    }

    static long times(long left, long right) {
        check(Math.abs((double) left * right) < Long.MAX_VALUE);
        return right;
    }

    static float times(float left, float right) {
        return right;
    }

    static double times(double left, double right) {
        return right;
    }

    private static void check(boolean fits) {
        if (!fits) {
            Runtime.getRuntime().halt(86);
        }
    }
}
