import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Properties;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.locks.LockSupport;

/**
 * Keeps the JVM started, to compile or to run as its one argument says. It has no lambda and joins no
 * strings with a plus, since the first use of either takes a good part of the JVM's own start.
 */
public final class ExerciserHost {
    private static final int UNSURE = -1;
    private static final BlockingQueue<Integer> STATUS = new ArrayBlockingQueue<>(1);

    private ExerciserHost() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean compiles = arguments[0].equals("compile");
        if (compiles && hasProcessorsOrPlugins()) {
            return;
        }
        try (DataInputStream orders = new DataInputStream(new BufferedInputStream(new FileInputStream("/dev/fd/3")));
                OutputStream replies = new FileOutputStream("/dev/fd/4", true)) {
            reply(replies, 0);
            while (orders.read() >= 0) {
                byte[][] fields = new byte[orders.readInt()][];
                String[] texts = new String[fields.length];
                for (int index = 0; index < fields.length; index++) {
                    fields[index] = new byte[orders.readInt()];
                    orders.readFully(fields[index]);
                    texts[index] = new String(fields[index], StandardCharsets.UTF_8);
                }
                InputStream input = texts[1].equals("piped") ? new ByteArrayInputStream(fields[2]) : new Keyboard();
                String[] words = Arrays.copyOfRange(texts, 3, texts.length);
                reply(replies, compiles ? compile(words) : run(texts[0], input, words));
            }
        }
    }

    private static void reply(OutputStream replies, int status) throws IOException {
        String line = status == UNSURE ? "unsure\n" : Integer.toString(status << 8).concat(" 0\n");
        replies.write(line.getBytes(StandardCharsets.UTF_8));
    }

    /** The course's jars may hold code that the compiler would run, and that could keep what it saw. */
    private static boolean hasProcessorsOrPlugins() throws IOException {
        String[] paths = classPath().split(":");
        URL[] jars = new URL[paths.length];
        for (int index = 0; index < paths.length; index++) {
            jars[index] = new File(paths[index]).toURI().toURL();
        }
        try (URLClassLoader loader = new URLClassLoader(jars, null)) {
            return loader.findResource("META-INF/services/javax.annotation.processing.Processor") != null
                    || loader.findResource("META-INF/services/com.sun.source.util.Plugin") != null;
        }
    }

    private static String classPath() {
        return System.getenv().getOrDefault("CLASSPATH", ".");
    }

    /** Any status but these two is trouble of the compiler's own. */
    private static int compile(String[] words) {
        System.setProperty("env.class.path", classPath());
        PrintWriter messages = new PrintWriter(System.err, true);
        int status = com.sun.tools.javac.Main.compile(words, messages);
        messages.flush();
        return status == 0 || status == 1 ? status : UNSURE;
    }

    private static int run(String seed, InputStream input, String[] words) throws InterruptedException {
        PrintStream out = System.out;
        PrintStream err = System.err;
        Properties properties = System.getProperties();
        int threads = Thread.activeCount();
        System.setProperties((Properties) properties.clone());
        System.setProperty("exerciser.seed", seed);
        System.setIn(new BufferedInputStream(input));

        Turn turn = new Turn(words);
        Thread thread = new Thread(turn, "main");
        thread.setContextClassLoader(turn);
        thread.start();
        int status = STATUS.take();
        if (turn.hasReturned) {
            thread.join();
        }

        boolean hasLeftThreads = Thread.activeCount() > threads + (thread.isAlive() ? 1 : 0);
        if (hasLeftThreads || !FileDescriptor.out.valid() || !FileDescriptor.err.valid()) {
            Runtime.getRuntime().halt(1);
        }
        System.setOut(out);
        System.setErr(err);
        System.setProperties(properties);
        return status;
    }

    /** Takes the place of System.exit. As there, the program goes no further, not even into a finally. */
    public static void exit(int status) {
        STATUS.add(status & 0xff);
        while (true) {
            LockSupport.park();
        }
    }

    /** Closing a Scanner closes System.in, which the next turn needs. */
    private static final class Keyboard extends FileInputStream {
        Keyboard() {
            super(FileDescriptor.in);
        }

        @Override
        public void close() {}
    }

    /** Loads the classes in the working folder afresh, so that their static fields start anew. */
    private static final class Turn extends ClassLoader implements Runnable {
        private static final int TEXT = 1;
        private static final int CLASS = 7;
        private static final int METHOD = 10;
        /** The bytes in each kind of constant, by its tag. A text has as many more as its first two say. */
        private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

        private final String[] words;
        private volatile boolean hasReturned;

        Turn(String[] words) {
            this.words = words;
        }

        /** The trace of an exception would have this host's calls in it, so that is left to a new JVM. */
        @Override
        public void run() {
            int status = 0;
            try {
                Method main = loadClass(words[0]).getMethod("main", String[].class);
                main.setAccessible(true);
                main.invoke(null, (Object) Arrays.copyOfRange(words, 1, words.length));
            } catch (ReflectiveOperationException | RuntimeException | Error thrown) {
                status = UNSURE;
            }
            hasReturned = true;
            STATUS.add(status);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            try (InputStream file = new FileInputStream(name.replace('.', '/').concat(".class"))) {
                byte[] code = withOurExit(file.readAllBytes());
                return defineClass(name, code, 0, code.length);
            } catch (IOException unread) {
                throw new ClassNotFoundException(name);
            }
        }

        /** Adds this host to a class file's constants, and points System.exit's entry there at it. */
        private static byte[] withOurExit(byte[] code) throws IOException {
            ByteBuffer file = ByteBuffer.wrap(code);
            int count = file.getChar(8);
            int[] starts = new int[count];
            int end = 10;
            for (int index = 1; index < count; index++) {
                int tag = code[end];
                starts[index] = end + 1;
                end += 1 + SIZES[tag] + (tag == TEXT ? file.getChar(end + 1) : 0);
                // A long or a double counts as two.
                index += SIZES[tag] == 8 ? 1 : 0;
            }
            for (int start : starts) {
                if (start > 0 && code[start - 1] == METHOD
                        && nameOf(file, starts, file.getChar(start)).equals("java/lang/System")
                        && nameOf(file, starts, file.getChar(start + 2)).equals("exit")) {
                    file.putChar(start, (char) (count + 1));
                }
            }
            file.putChar(8, (char) (count + 2));
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            DataOutputStream patched = new DataOutputStream(bytes);
            patched.write(code, 0, end);
            patched.writeByte(TEXT);
            patched.writeUTF(ExerciserHost.class.getName());
            patched.writeByte(CLASS);
            patched.writeShort(count);
            patched.write(code, end, code.length - end);
            return bytes.toByteArray();
        }

        /** A class's constant and a member's both start with the index of their name. */
        private static String nameOf(ByteBuffer file, int[] starts, int index) {
            int text = starts[file.getChar(starts[index])];
            return new String(file.array(), text + 2, file.getChar(text), StandardCharsets.UTF_8);
        }
    }
}
