"""Computes the counters of the module MPI from a log's trace, and fails if the log's own differ."""

import json
import subprocess
import sys
from collections import Counter

sys.dont_write_bytecode = True

from check_trace import SIZE_ENDS, SIZE_RANGES  # noqa: E402
from pair_messages import Event, mpi_events  # noqa: E402

UNCOUNTED = ("MPI_Init", "MPI_Finalize", "MPI_Session_")
NOT_FROM_EVENTS = ("F_", "RANKS", "FASTEST", "SLOWEST")

Counts = Counter[tuple[str, str]]  # by function or rank, and counter


def add_transfer(counts: Counts, function: str, calls: str, done: str, size: int) -> None:
    bucket = SIZE_RANGES[sum(size > end for end in SIZE_ENDS)]
    counts[function, calls] += 1
    counts[function, f"BYTES_{done}"] += size
    counts[function, f"SIZE_{done}_{bucket}"] += 1


def add_traffic(counts: Counts, function: str, event: Event) -> None:
    args, rank = event["args"], str(event["rank"])
    received = args.get("received", 0)
    sent = event["bytes"] - received
    to, target = args.get("to", "NONE"), args.get("target")
    if sent or to != "NONE":
        add_transfer(counts, function, "SENDS", "SENT", sent)
    if received or args.get("from", "NONE") != "NONE":
        add_transfer(counts, function, "RECEIVES", "RECEIVED", received)
    if isinstance(to, int):
        counts[rank, f"MESSAGES_TO_{to}"] += 1
        counts[rank, f"BYTES_TO_{to}"] += sent
    if isinstance(target, int) and "received" in args:
        counts[rank, f"RMA_CALLS_TO_{target}"] += 1
        counts[rank, f"RMA_BYTES_TO_{target}"] += sent
        counts[rank, f"RMA_BYTES_FROM_{target}"] += received
    counts[function, "UNCONFIRMED"] += event["function"] == "unconfirmed_receive"


def from_trace(log: str) -> Counts:
    counts: Counts = Counter()
    latest_call, starter = {}, {}
    for event in mpi_events(log):
        name, thread = event["function"], (event["rank"], event["thread"])
        request = event["rank"], event["args"].get("order")
        if name.startswith(UNCOUNTED):
            continue
        if name.startswith("MPI"):
            latest_call[thread] = name
            counts[name, "CALLS"] += 1
            counts[name, "FAILED_CALLS"] += event["errno"] != 0
            counts[name, f"FAILED_CLASS_{event['errno']}"] += event["errno"] != 0
        ends = name.startswith(("completed_", "unconfirmed_", "cancelled_"))
        if not ends and name != "MPI_Cancel" and not name.startswith(("MPI_Pready", "MPI_Parr")):
            starter[request] = latest_call[thread]
        add_traffic(counts, starter[request] if ends else latest_call[thread], event)
    return +counts


def from_log(log: str) -> Counts:
    counts: Counts = Counter()
    text = subprocess.check_output(["iosonde", "parse", "--format", "json", log], text=True)
    for record in (each for each in json.loads(text)["records"] if each["module"] == "MPI"):
        key = str(record["rank"]) if record["name"].startswith("<peers") else record["name"]
        for name, value in record["counters"].items():
            if not name.removeprefix("MPI_").startswith(NOT_FROM_EVENTS):
                counts[key, name.removeprefix("MPI_")] += value
    return +counts


def main() -> None:
    traced, logged = from_trace(sys.argv[1]), from_log(sys.argv[1])
    assert logged
    wrong = [key for key in sorted(traced | logged) if traced[key] != logged[key]]
    sys.exit("\n".join(f"{key}: {traced[key]} traced, {logged[key]} logged" for key in wrong) or 0)


if __name__ == "__main__":
    main()
