/** Put after a copy of a student's file, so it can import nothing. language/guard.rs says why. */
final class ExerciserGuard {
    private static final int CHOSEN = read();
    private static int rounds;

    private static int read() {
        try (java.io.InputStream file = new java.io.FileInputStream(".exerciser-edit")) {
            return Integer.parseInt(new String(file.readAllBytes()));
        } catch (java.io.IOException unread) {
            return 0;
        }
    }

    static int edit() {
        return CHOSEN;
    }

    static void round() {
        if (++rounds > 100_000) {
            throw new Error("too many rounds");
        }
    }
}
