package exerciser;

/** Says why a typed line cannot be carried out. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1;

    Refusal(String why) {
        super(why);
    }
}
