import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;

/** It uses what beginners use, so that compiling it loads the classes that javac needs for their work. */
public class Sample implements Comparable<Sample> {
    enum Kind { SMALL, LARGE }

    private static final double RATE = 1.5;
    private final int[] values = {1, 2};

    @Override
    public int compareTo(Sample other) {
        return values.length > 1 ? values[0] - other.values[0] : 0;
    }

    public static void main(String[] arguments) {
        List<Integer> numbers = new ArrayList<>();
        Map<String, Kind> kinds = new TreeMap<>();
        try (Scanner in = new Scanner(System.in)) {
            while (in.hasNextInt()) {
                numbers.add(in.nextInt());
            }
            switch (in.next()) {
                case "large":
                    kinds.put("large", Kind.LARGE);
                    break;
                default:
                    throw new IllegalArgumentException("unknown");
            }
        } catch (IllegalArgumentException error) {
            System.out.println("Error: " + error.getMessage());
        }
        numbers.sort((first, second) -> second - first);
        for (int number : numbers) {
            System.out.printf("%d %.2f%n", number, (double) Math.abs(number) * RATE);
        }
    }
}
