"""iosonde report: its time, memory and page for large logs. The prefix must be a build tree."""

import os
import shutil
import statistics
import sys
import time

from harness import SOURCE, Row, milliseconds, multiply_log, output, usage_of

sys.path.append(str(SOURCE / "test"))

from browser import Browser

# The ranks, and the one process that each of them repeats: whether it is traced, and its command.
LOGS = {
    "one file": (1, False, "dd if=/dev/zero of=a bs=8 count=1000"),
    "100,000 files": (100, False, "tee $(seq -f checkpoint-%06g.dat 1000) </etc/passwd"),
    "10,000 ranks": (10_000, False, "dd if=/dev/zero of=a bs=8 count=490"),
    "10,000 ranks, 10 million events": (10_000, True, "dd if=/dev/zero of=a bs=8 count=490"),
    "10 million events": (10, True, "dd if=/dev/zero of=a bs=8 count=500000"),
    "290,000 events, all embedded": (10, True, "dd if=/dev/zero of=a bs=8 count=14500"),
}


def make_log(bench, ranks, is_traced, command):
    prefix, model = bench.ours.prefix, bench.work / "model.iosonde"
    run = f"cd {bench.work} && LC_ALL=C {prefix}/bin/iosonde run -o {model}"
    model.unlink(missing_ok=True)
    output(["sh", "-c", f"{run} {'--trace' * is_traced} -- {command}"])
    multiply_log(bench, model, ranks, bench.ours.log)


def rows_of(bench, name, is_traced, page):
    report = [bench.ours.prefix / "bin/iosonde", "report", "-o", page, bench.ours.log]
    usage = usage_of(report)
    yield Row(f"{name}: CPU ms", 1e3 * (usage.ru_utime + usage.ru_stime))
    yield Row(f"{name}: peak MiB", usage.ru_maxrss / 1024, most=256)
    yield Row(f"{name}: page MB", page.stat().st_size / 1e6, most=15)
    if not is_traced:
        ratios = [milliseconds(report) / milliseconds(bench.ours.totals) for _ in range(5)]
        yield Row(f"{name}: time over parse --total", statistics.median(ratios), most=10)


def renderer_seconds(browser):
    metrics = browser.call("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ProcessTime")


def opening_rows(browser, name, page, first_page):
    """Another page goes first, so that the process that draws is already running."""
    browser.open(first_page)
    browser.call("Performance.enable")
    used, start = renderer_seconds(browser), time.perf_counter()
    browser.open(page)
    if browser.problems:
        sys.exit(f"the page fails: {browser.problems}")
    yield Row(f"{name}: ms to open", 1e3 * (time.perf_counter() - start), most=3000)
    yield Row(f"{name}: browser CPU ms", 1e3 * (renderer_seconds(browser) - used))


def reports(bench):
    pages = {name: bench.work / f"{place}.html" for place, name in enumerate(LOGS)}
    for name, (ranks, is_traced, command) in LOGS.items():
        make_log(bench, ranks, is_traced, command)
        yield from rows_of(bench, name, is_traced, pages[name])
    if shutil.which(os.environ.get("CHROMIUM", "chromium")):
        with Browser() as browser:
            for name, page in pages.items():
                yield from opening_rows(browser, name, page, pages["one file"])


GROUPS = {"report": reports}
