"""Drives a headless Chromium through its DevTools pipe, which needs no port and no package."""

import fcntl
import json
import os
import select
import signal
import tempfile
from pathlib import Path

FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--no-proxy-server",
    "--remote-debugging-pipe",
]
NO_NETWORK = "--host-resolver-rules=MAP * ~NOTFOUND"
PATIENCE_SECONDS = 120

WAIT_UNTIL_READY = """new Promise((resolve) => {
    const poll = () => document.body?.dataset.ready || window.hasFailed
        ? requestAnimationFrame(() => setTimeout(resolve)) : setTimeout(poll, 5);
    poll();
})"""
NOTE_FAILURES = """for (const kind of ["error", "unhandledrejection"])
    addEventListener(kind, () => (window.hasFailed = true));"""


def pipe_above(least):
    """So that neither end is overwritten when the browser gets its descriptors 3 and 4."""
    ends = os.pipe()
    moved = [fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, least) for end in ends]
    for end in ends:
        os.close(end)
    return moved


class Browser:
    """`problems` has the console's output, exceptions and requests since the page was opened."""

    def __enter__(self):
        self.home = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        its_input, self.commands = pipe_above(10)
        self.answers, its_output = pipe_above(10)
        words = [os.environ.get("CHROMIUM", "chromium"), *FLAGS, NO_NETWORK]
        words += [f"--user-data-dir={self.home.name}", *["--no-sandbox"] * (os.geteuid() == 0)]
        actions = [
            (os.POSIX_SPAWN_DUP2, its_input, 3),
            (os.POSIX_SPAWN_DUP2, its_output, 4),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_OPEN, 2, f"{self.home.name}/errors", os.O_WRONLY | os.O_CREAT, 0o600),
        ]
        self.pid = os.posix_spawnp(words[0], words, os.environ, file_actions=actions, setpgroup=0)
        os.close(its_input)
        os.close(its_output)
        self.unread, self.last_id, self.session, self.problems = b"", 0, {}, []
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.addScriptToEvaluateOnNewDocument", source=NOTE_FAILURES)
        self.resize(1280, 900)
        return self

    def __exit__(self, *_):
        os.killpg(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        self.home.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            is_ready = select.select([self.answers], [], [], PATIENCE_SECONDS)[0]
            if not (more := is_ready and os.read(self.answers, 1 << 20)):
                errors = Path(self.home.name, "errors").read_text(errors="replace")
                raise RuntimeError(f"the browser does not answer: {errors[-1000:]}")
            self.unread += more
        text, _, self.unread = self.unread.partition(b"\0")
        message = json.loads(text)
        method, details = message.get("method"), message.get("params")
        if method in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(details)
        is_request = method == "Network.requestWillBeSent" and details["type"] != "Document"
        if is_request and not details["request"]["url"].startswith("data:"):
            self.problems.append(details["request"]["url"])
        return message

    def call(self, method, **params):
        self.last_id += 1
        command = {"id": self.last_id, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.last_id:
            pass
        if "error" in message:
            raise RuntimeError(f"{method}: {message['error']}")
        return message["result"]

    def evaluate(self, expression):
        answer = self.call(
            "Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(f"{expression}: {answer['result'].get('description')}")
        return answer["result"].get("value")

    def open(self, path):
        """Returns when the whole report is drawn."""
        self.problems = []
        self.call("Page.navigate", url=Path(path).resolve().as_uri())
        self.evaluate(WAIT_UNTIL_READY)

    def resize(self, width, height):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.call("Emulation.setDeviceMetricsOverride", **size)

    def settle(self):
        self.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")

    def on(self, selector, expression):
        """Evaluates it with `it` as the first element that matches."""
        return self.evaluate(f"((it) => {expression})(document.querySelector({selector!r}))")

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        )

    def text(self, selector):
        return self.on(selector, "it.textContent")

    def box(self, selector):
        self.on(selector, "it.scrollIntoView({block: 'center'})")
        self.settle()
        return self.on(selector, "it.getBoundingClientRect().toJSON()")

    def mouse(self, kind, x, y, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)

    def drag(self, start, end):
        self.mouse("Pressed", *start, button="left", clickCount=1)
        self.mouse("Moved", *end, button="left", buttons=1)
        self.mouse("Released", *end, button="left", clickCount=1)

    def click(self, selector):
        box = self.box(selector)
        middle = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.drag(middle, middle)

    def press(self, selector, *keys):
        self.on(selector, "it.focus()")
        self.settle()
        for key in keys:
            text = {"text": "\r"} if key == "Enter" else {}
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **text)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def type(self, selector, text):
        self.on(selector, "(it.focus(), it.select())")
        self.call("Input.insertText", text=text)
