/**
 * Takes the place of Random, and is added to the end of each file that draws. Every generator with
 * no seed of its own shares one sequence, which starts from EXERCISER_SEED. A seed that the program
 * gives is honoured, unless it is the time.
 *
 * <p>Each name is in full, since a student may have a class called Random or Math.
 */
class ExerciserPin extends java.util.Random {
    private static final long serialVersionUID = 1;

    /** The system's properties are the one place that each file's copy of this class can reach. */
    private static final java.util.Random SHARED = (java.util.Random) java.lang.System.getProperties()
            .computeIfAbsent("exerciser.pin", key -> new java.util.Random(firstSeed()));

    /** Random's constructor sets this through setSeed, so it must have no initial value. */
    private boolean isSeeded;

    ExerciserPin() {
        super(0);
        isSeeded = false;
    }

    ExerciserPin(long seed) {
        super(seed);
    }

    static ExerciserPin current() {
        return new ExerciserPin();
    }

    static double random() {
        return SHARED.nextDouble();
    }

    /** Small seeds that are neighbours give Random nearly the same first draw, so they are spread. */
    private static long firstSeed() {
        java.lang.String ofProcess = java.lang.System.getenv().getOrDefault("EXERCISER_SEED", "1");
        // A JVM that stays started cannot change its environment for each case.
        java.lang.String seed = java.lang.System.getProperty("exerciser.seed", ofProcess);
        return new java.util.SplittableRandom(java.lang.Long.parseLong(seed)).nextLong();
    }

    private static boolean isTheTime(long seed) {
        return java.lang.Math.abs((double) seed - java.lang.System.currentTimeMillis()) < 60e3
                || seed > 1e11 && java.lang.Math.abs((double) seed - java.lang.System.nanoTime()) < 10e9;
    }

    @java.lang.Override
    public synchronized void setSeed(long seed) {
        super.setSeed(seed);
        isSeeded = !isTheTime(seed);
    }

    @java.lang.Override
    protected int next(int bits) {
        return isSeeded ? super.next(bits) : (int) (random() * (1L << bits));
    }

    /** With this, nextInt(6) and (int) (Math.random() * 6) roll the same die. */
    @java.lang.Override
    public int nextInt(int bound) {
        return isSeeded || bound <= 0 ? super.nextInt(bound) : (int) (random() * bound);
    }

    @java.lang.Override
    public double nextDouble() {
        return isSeeded ? super.nextDouble() : random();
    }

    /** Random has this only from Java 17, so a seeded draw cannot be left to it. */
    public int nextInt(int origin, int bound) {
        int count = bound - origin;
        if (!isSeeded || count <= 0) {
            return origin + nextInt(count);
        }
        if (java.lang.Integer.bitCount(count) == 1) {
            return origin + (nextInt() & (count - 1));
        }
        while (true) {
            int drawn = nextInt() >>> 1;
            boolean isFair = drawn - drawn % count + (count - 1) >= 0;
            if (isFair) {
                return origin + drawn % count;
            }
        }
    }
}
