"""Put before a copy of a reference. language/probes.rs gives the log's format."""

exerciser_visits: "dict[int, int]" = {}
exerciser_log = open(".exerciser-probes", "ab", buffering=0)  # noqa: SIM115 - open until exit


def exerciser_value(value: object) -> float:
    if isinstance(value, str) and len(value) == 1:
        return ord(value)
    if isinstance(value, (int, float)) and abs(value) < 1e300:
        return float(value)
    return float("nan")


def exerciser_compared(site: int, left: object, right: object) -> bool:
    exerciser_visits[site] = exerciser_visits.get(site, 0) + 1
    if exerciser_visits[site] <= 40:
        exerciser_log.write(f"{site} {exerciser_value(left)} {exerciser_value(right)}\n".encode())
    return True


def exerciser_at(site: int) -> bool:
    return exerciser_compared(site, None, None)
