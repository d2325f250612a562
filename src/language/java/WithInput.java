import java.lang.reflect.Method;

/** Starts the class that its first argument names, reading input.txt. The keyboard is jdb's. */
public final class WithInput {
    private WithInput() {}

    public static void main(String[] arguments) throws Exception {
        System.setIn(new java.io.FileInputStream("input.txt"));
        Method main = Class.forName(arguments[0]).getMethod("main", String[].class);
        main.setAccessible(true);
        main.invoke(null, (Object) java.util.Arrays.copyOfRange(arguments, 1, arguments.length));
    }
}
