package exerciser;

/** Writes an exception as Java does when nothing catches it. */
final class Traces {
    private static final int MOST_FRAMES = 60;

    private Traces() {}

    static String of(Throwable thrown) {
        StringBuilder text = new StringBuilder("Exception in thread \"main\" " + thrown + "\n");
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int index = 0; index < Math.min(frames.length, MOST_FRAMES); index++) {
            StackTraceElement frame = frames[index];
            text.append("\tat " + frame.getClassName() + "." + frame.getMethodName());
            text.append("(" + frame.getFileName() + ":" + Math.max(frame.getLineNumber(), 0) + ")\n");
        }
        return text.toString();
    }
}
