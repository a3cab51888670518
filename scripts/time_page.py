"""Times a report's page in headless Chromium: python scripts/time_page.py FILE"""

import shutil
import sys
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, sync_playwright

QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"
LOADS = 5
FILTER = """([name, property, value]) => {
  const form = document.getElementById("filters");
  form.reset();
  form.elements[name][property] = value;
  const start = performance.now();
  form.dispatchEvent(new Event("input"));
  document.body.offsetHeight;
  return (performance.now() - start) / 1000;
}"""


def timings(browser: Browser, file: Path) -> dict[str, float]:
    with browser.new_page() as tab:
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        start = time.perf_counter()
        tab.goto(file.resolve().as_uri())
        tab.wait_for_selector("#episodes[aria-busy=false]")
        waited = time.perf_counter() - start
        metrics = {m["name"]: m["value"] for m in tools.send("Performance.getMetrics")["metrics"]}
        return {
            "load": waited,
            "load, processor time of the main thread": metrics["TaskDuration"],
            "filter to failures": tab.evaluate(FILTER, ["failures", "checked", True]),
            "search the text": tab.evaluate(FILTER, ["text", "value", "backup"]),
        }


def main(file: Path) -> None:
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET.split())
        loads = [timings(browser, file) for _ in range(LOADS)]
    print(f"{file.stat().st_size / 1e6:.1f} MB. Medians of {LOADS}:")
    for name in loads[0]:
        print(f"{name}: {median(load[name] for load in loads):.3f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
