package exerciser;

import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.net.URL;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;

/** Gives each test the static fields, the settings and the folder that it would have had alone. */
final class Surroundings {
    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final Locale locale = Locale.getDefault();
    private final Properties properties = (Properties) System.getProperties().clone();
    private final Set<Thread> threads = Thread.getAllStackTraces().keySet();
    private final TreeMap<File, Long> listing = listingOf(new File("."), new TreeMap<>());

    /** It loads the classes in the working folder again, and shares those in jars. */
    ClassLoader freshLoader() {
        return new ClassLoader() {
            @Override
            protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                Class<?> known = findLoadedClass(name);
                String path = name.replace('.', '/').concat(".class");
                URL place = known == null && new File(path).exists() ? getParent().getResource(path) : null;
                if (place == null || !place.getProtocol().equals("file")) {
                    return known == null ? super.loadClass(name, resolve) : known;
                }
                try (InputStream file = new FileInputStream(path)) {
                    byte[] code = file.readAllBytes();
                    return defineClass(name, code, 0, code.length, Surroundings.class.getProtectionDomain());
                } catch (IOException unread) {
                    throw new ClassNotFoundException(name);
                }
            }
        };
    }

    /** Undoes what a test did, and says whether that was all of it. */
    boolean restore() {
        System.setOut(out);
        System.setErr(err);
        System.setIn(InputStream.nullInputStream());
        System.setProperties((Properties) properties.clone());
        Locale.setDefault(locale);
        Thread.interrupted();
        for (File file : listingOf(new File("."), new TreeMap<>()).descendingKeySet()) {
            if (!listing.containsKey(file) && !file.delete()) {
                return false;
            }
        }
        return FileDescriptor.out.valid() && !out.checkError() && !err.checkError() && !hasLeftThread()
                && listing.equals(listingOf(new File("."), new TreeMap<>()));
    }

    /** JUnit's own, which time a test, are about to end. */
    private boolean hasLeftThread() {
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            String name = thread.getName();
            if (!threads.contains(thread) && !name.startsWith("junit-") && !name.equals("Time-limited test")) {
                return true;
            }
        }
        return false;
    }

    /** Each file's size and time, as one number. */
    private static <Listing extends Map<File, Long>> Listing listingOf(File folder, Listing listing) {
        File[] files = folder.listFiles();
        for (File file : files == null ? new File[0] : files) {
            boolean isFolder = file.isDirectory() && !java.nio.file.Files.isSymbolicLink(file.toPath());
            listing.put(file, isFolder ? 0 : file.lastModified() ^ file.length() << 40);
            if (isFolder && !file.getName().equals(".exerciser")) {
                listingOf(file, listing);
            }
        }
        return listing;
    }
}
