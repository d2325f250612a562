"""Put before a copy of a student's file. language/guard.rs says why."""

exerciser_rounds = iter(range(20_000))


def exerciser_round() -> bool:
    if next(exerciser_rounds, None) is None:
        raise SystemExit(97)
    return True
