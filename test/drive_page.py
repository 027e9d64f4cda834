"""Uses the pages that test/page.t made, as a person would. Prints "ok NAME" for each check that
holds, and otherwise why it does not. What a page shows is compared with the terminal's output."""

import csv
import json
import re
import subprocess
import traceback
from collections import Counter
from pathlib import Path

from browser import Browser

CHECKS = []
CANVAS = ".timeline canvas"
SEARCH = "#timeline input[type=search]"
FILE_NAMES = "#files tbody tr:not(.detail) td:first-child"
DASH = "\N{EN DASH}"
UNITS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1}


def check(page):
    return lambda function: CHECKS.append((page, function))


def iosonde(*words):
    return subprocess.run(["iosonde", *words], capture_output=True, text=True).stdout


def summary(name):
    return json.loads(iosonde("summary", "--json", f"{name}.iosonde"))


def events(name, *filters):
    lines = iosonde("trace", "--format", "csv", *filters, f"{name}.iosonde").splitlines()
    return list(csv.DictReader(lines))


def seconds(text):
    number, unit = text.split()[:2]
    return float(number) * UNITS[unit]


def view(browser):
    status = browser.text("#timeline-status")
    return seconds(status), seconds(status.split("from ")[1].rstrip("."))


def statistics(browser):
    """Each kind's calls and total time."""
    browser.evaluate("new Promise((done) => setTimeout(done, 200))")
    browser.on("#statistics .stack > button", "(it.click(), it.click())")
    cells = browser.texts("#statistics td")
    rows = (cells[at : at + 6] for at in range(0, len(cells), 6))
    return {row[0]: (int(row[4].replace(",", "").replace(DASH, "0")), row[3]) for row in rows}


def calls(browser):
    return {kind: count for kind, (count, _) in statistics(browser).items() if count}


def choose_span(browser, start, end):
    for place, moment in enumerate((start, end), 1):
        field = f"#statistics label:nth-of-type({place}) input"
        browser.on(field, f"(it.value = {moment}, it.dispatchEvent(new Event('change')))")


def drawing(browser):
    return browser.on(CANVAS, "it.toDataURL()")


@check("large")
def verdict(browser):
    told = summary("large")
    assert browser.text(".verdict") == told["verdict"].replace(" us", " µs")
    assert browser.texts(".finding h3 code") == [finding["id"] for finding in told["findings"]]
    assert browser.texts(".advice") == [f"Fix {one['advice']}" for one in told["findings"]]
    assert browser.on("section", "it.id") == "findings"


@check("large")
def patterns(browser):
    """The reads of /dev/zero have no offsets, so they have no pattern."""
    shown = browser.text("#operations .cards > :last-child .bars").replace("\xa0", " ").split()
    assert " ".join(shown) == "Consecutive 159,999Skipping ahead Backward or first 1", shown


@check("serial")
def sorting(browser):
    browser.click("#files th:nth-child(6) button")
    assert [Path(name).name for name in browser.texts(FILE_NAMES)[:2]] == ["big.dat", "small.dat"]
    browser.press("#files th:nth-child(7) button", "Enter")
    assert Path(browser.text(FILE_NAMES)).name == "small.dat"
    assert browser.text("#files td:nth-child(7)") == "2,000"
    browser.click("#files th:nth-child(7) button")
    assert browser.text("#files td:nth-child(7)") == DASH


@check("serial")
def searching(browser):
    browser.type("#files input", "BIG.d")
    assert browser.texts(FILE_NAMES) == [str(Path("big.dat").resolve())]
    browser.click("#files td button")
    assert {"WRITES3", "BYTES_WRITTEN3.00 MiB"} <= set(browser.texts("#files .counters div"))
    browser.type("#files input", "no such file")
    assert browser.texts(FILE_NAMES) == []


@check("serial")
def zooming(browser):
    (whole, start), before = view(browser), drawing(browser)
    browser.press(CANVAS, "+", "+")
    length, zoomed_start = view(browser)
    assert abs(length / whole - 0.25) < 0.01 and drawing(browser) != before
    browser.press(CANVAS, "ArrowRight")
    assert abs((view(browser)[1] - zoomed_start) / length - 0.2) < 0.03
    box = browser.box(CANVAS)
    x, y = box["x"] + 600, box["y"] + 36
    browser.drag((x, y), (x + 500, y))
    assert view(browser)[1] < zoomed_start
    browser.mouse("Wheel", x, y, deltaX=0, deltaY=-100, modifiers=2)
    browser.settle()
    assert abs(view(browser)[0] / length - 0.5) < 0.01
    browser.press(CANVAS, "0")
    assert view(browser) == (whole, start)


@check("serial")
def spans(browser):
    traced = events("serial")
    assert calls(browser) == Counter(event["function"] for event in traced)
    writes = [event for event in traced if event["file"].endswith("big.dat")]
    # The CSV rounds to 100 ns, so these take what rounds to the two moments.
    start, end = float(writes[0]["start"]) - 50.5e-9, float(writes[-1]["start"]) + 49.5e-9
    choose_span(browser, start, end)
    inside = [event for event in traced if start <= float(event["start"]) <= end]
    assert calls(browser) == Counter(event["function"] for event in inside)
    browser.press(CANVAS, "Escape")
    box = browser.box(CANVAS)
    browser.drag((box["x"] + 400, box["y"] + 10), (box["x"] + 600, box["y"] + 10))
    assert "chosen" in browser.text("#statistics p")


@check("serial")
def finding_calls(browser):
    wanted = events("serial", "--file", "big.dat", "--function", "write")
    browser.type(SEARCH, ") = 1048576")
    assert "6 calls found" in browser.text("#timeline .tools")  # three reads, three writes
    browser.press(SEARCH, "Enter", "Enter", "Enter", "Enter")
    chosen = browser.text(".chosen")
    assert re.match(r"write.*big\.datWritten1,048,576 BOffset1,048,576 B", chosen), chosen
    assert (
        abs(seconds(chosen.split("Start")[1].replace("Lasted", " ")) - float(wanted[1]["start"]))
        < 2e-7
    )
    choose_span(browser, float(wanted[1]["start"]), float(wanted[1]["end"]))
    browser.click("#statistics .tools button")
    box = browser.box(CANVAS)
    for y in range(36, int(box["height"]), 9):
        browser.mouse("Moved", box["x"] + 600, box["y"] + y)
        if chosen in browser.texts("#tip:not([hidden])"):
            return
    raise AssertionError("the chosen call is not shown on hover")


@check("serial")
def legend(browser):
    before = drawing(browser)
    place = browser.texts(".kinds button").index("write") + 1
    browser.click(f".kinds button:nth-child({place})")
    assert "write" not in calls(browser) and "read" in calls(browser)
    assert drawing(browser) != before


@check("serial")
def themes(browser):
    background = "getComputedStyle(it).backgroundColor"
    light = browser.on("body", background), drawing(browser)
    browser.press("#theme", "Enter")
    assert browser.on("body", background) != light[0] and drawing(browser) != light[1]
    browser.press("#activity canvas", "ArrowRight")
    assert "B/s" in browser.text("#tip")
    assert browser.call("Page.printToPDF")["data"].startswith("JVBER")


@check("job")
def sections(browser):
    wanted = "findings time activity ranks operations files regions communication timeline"
    ids = browser.evaluate("[...document.querySelectorAll('section')].map((one) => one.id)")
    assert ids == wanted.split()
    assert set(browser.texts("#regions td button")) == {"solve", "history", "checkpoint"}
    assert "Communication" in browser.text("#time .legend")
    assert calls(browser)["region checkpoint"] == 12
    browser.click("#communication .choices button:nth-child(2)")
    browser.press("#communication canvas", "ArrowRight", "ArrowRight")
    assert browser.text("#tip") == "Rank 0 to rank 1Messages8"


def arrows(browser):
    """The bytes and the text of each message's two calls."""
    return browser.evaluate("""(async () => {
        const parts = await unpackParts(byId("trace-data").textContent);
        const trace = new Trace(parts, JSON.parse(byId("detail-data").textContent));
        return [...trace.messages].map((call) => [trace.calls.bytes[call], trace.textOf(call)]);
    })()""")


def require_true_arrows(ends):
    for (size, _), (_, received) in zip(ends[::2], ends[1::2]):
        assert f"received={size})" in received, (size, received)


@check("job")
def messages(browser):
    ends = arrows(browser)
    assert len(ends) == 2 * 24
    require_true_arrows(ends)
    before = drawing(browser)
    browser.click(".kinds button")
    assert drawing(browser) != before


@check("job-late")
def late_messages(browser):
    ends = arrows(browser)
    assert 0 < len(ends) < 2 * 24
    require_true_arrows(ends)


@check("large")
def summarised(browser):
    assert "This timeline is a summary" in browser.text("#timeline .notice")
    shown, traced = statistics(browser), events("large")
    assert {kind: row[0] for kind, row in shown.items()} == Counter(e["function"] for e in traced)
    time = sum(float(e["end"]) - float(e["start"]) for e in traced if e["function"] == "write")
    assert abs(seconds(shown["write"][1]) / time - 1) < 0.02
    assert "from a sample of 2,000 of 160,000" in browser.text("#offsets")


@check("large-part")
def part_in_full(browser):
    assert not browser.texts("#timeline .notice")
    traced = events("large", *Path("large-part.options").read_text().split())
    assert calls(browser) == Counter(event["function"] for event in traced)


@check("hostile")
def hostile(browser):
    names = {Path(name).name for name in browser.texts(FILE_NAMES)}
    wanted = {"<img src=x onerror=alert(1)>", "script>", '<!--<script "\\', "a\\x0ab\\x1b\\xff"}
    assert wanted | {"\\u202etxt"} <= names, names
    browser.evaluate("document.querySelectorAll('td button').forEach((one) => one.click())")
    browser.type(SEARCH, "onerror")
    browser.press(SEARCH, "Enter")
    assert "<img src=x" in browser.text(".chosen")
    assert not browser.texts("img, main script")


@check("netcdf")
def variables(browser):
    assert browser.texts("#variables h3") == ["NetCDF variables", "HDF5 datasets"]
    browser.type("#variables input", "heat")
    assert browser.text("#variables td button").endswith("made.nc:heat")
    browser.click("#variables td button")
    assert "BYTES_WRITTEN24 B" in browser.texts("#variables .counters div")


@check("regions")
def many_regions(browser):
    assert "2,000 costliest of 4,097" in browser.text("#regions .notice")
    assert len(summary("regions")["regions"]) == 4097


@check("empty")
def empty(browser):
    assert browser.text(".verdict") == summary("empty")["verdict"].replace(" us", " µs")
    assert not browser.texts("#files")


@check("killed")
def recovered(browser):
    assert "killed" in browser.text(".notice")


@check("damaged")
def damaged(browser):
    assert re.search("damaged|too low", browser.text(".notice"))


@check("stdio")
def one_layer(browser):
    assert browser.texts("#operations .choices button") == ["STDIO"]
    assert "was not traced" in browser.text("#timeline")


def main():
    with Browser() as browser:
        for page, function in CHECKS:
            if not Path(f"{page}.html").exists():
                continue
            try:
                browser.open(f"{page}.html")
                function(browser)
                assert not browser.problems
                assert not re.search("NaN|undefined|Infinity", browser.text("main"))
                print("ok", function.__name__)
            except (AssertionError, LookupError, RuntimeError, ValueError):
                for line in f"{traceback.format_exc()}{browser.problems}".splitlines():
                    print(f"{function.__name__}: {line}")


main()
