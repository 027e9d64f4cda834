"""Pairs each send in a log's trace with its receive, by the rule in doc/mpi-layer.md.

Prints the number of pairs. Fails if a message is left over, changes its size, or has been received
before its send began.
"""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

Event = dict[str, Any]
Channel = tuple[int, int, int, int]  # communicator, sender, receiver, tag


class End(NamedTuple):
    order: int
    time: float
    size: int


def mpi_events(log: str) -> Iterator[Event]:
    command = ["iosonde", "trace", "--format", "jsonl", "--layer", "mpi", log]
    return map(json.loads, subprocess.check_output(command, text=True).splitlines())


def read_ends(log: str) -> dict[Channel, tuple[list[End], list[End]]]:
    """Each channel's sends and receives."""
    channels: dict[Channel, tuple[list[End], list[End]]] = defaultdict(lambda: ([], []))
    events = list(mpi_events(log))
    cancelled = {
        (event["rank"], event["args"]["order"])
        for event in events
        if event["function"] == "cancelled_request"
    }
    for event in events:
        rank, args = event["rank"], event["args"]
        if isinstance(args.get("to"), int) and (rank, args["order"]) not in cancelled:
            channel = args["comm_id"], rank, args["to"], args.get("sent_tag", args.get("sendtag"))
            size = event["bytes"] - args.get("received", 0)
            channels[channel][0].append(End(args["order"], event["start"], size))
        if isinstance(args.get("from"), int):
            channel = args["comm_id"], args["from"], rank, args["received_tag"]
            channels[channel][1].append(End(args["order"], event["end"], args["received"]))
    return channels


def faults(sends: list[End], receives: list[End], tolerance: float) -> Iterator[str]:
    if len(sends) != len(receives):
        yield f"{len(sends)} sends, but {len(receives)} receives"
    for send, receive in zip(sorted(sends), sorted(receives)):
        if send.size != receive.size:
            yield f"{send} has another size than {receive}"
        if receive.time < send.time - tolerance:
            yield f"{receive} is earlier than {send}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log")
    parser.add_argument("--tolerance", type=float, default=0, help="in seconds")
    options = parser.parse_args()
    channels = read_ends(options.log)
    found = [
        f"channel {channel}: {fault}"
        for channel, ends in channels.items()
        for fault in faults(*ends, options.tolerance)
    ]
    if found:
        sys.exit("\n".join(found))
    print(sum(len(sends) for sends, _ in channels.values()))


if __name__ == "__main__":
    main()
