// Measures how fast the page draws a battle of `ra`, with all of it in view:
//   BREVET=target/release/brevet node tests/browser/frame-rate.js [SCENARIO]

import { launch, Playtest } from "./playtest.js";

const SCENARIO = process.argv[2] ?? "large_1k";
/** The armies of `large_1k` have met by the first, and are still large at the second. */
const TICKS = [15, 120];

/** Runs in the page. */
async function watch(lastTick) {
  const { store } = await import("/store.js");
  const start = performance.now();
  const [units, firstTick] = [[], store.frame.battle.tick];
  while (store.frame.battle.tick < lastTick && !store.frame.battle.outcome) {
    await new Promise(requestAnimationFrame);
    units.push(store.frame.battle.units.length);
  }
  return {
    units,
    ticks: store.frame.battle.tick - firstTick,
    seconds: (performance.now() - start) / 1000,
  };
}

const browser = await launch();
const play = new Playtest(browser);
try {
  await play.start(["ra", "--scenario", SCENARIO, "--paused"]);
  const page = await play.open();
  // The processor time of the page's thread, which other work on the machine does not stretch.
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busySeconds = async () => {
    const { metrics } = await tools.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "TaskDuration").value;
  };
  await play.press("Play");
  await page.evaluate(watch, TICKS[0]);
  const before = await busySeconds();
  const { units, ticks, seconds } = await page.evaluate(watch, TICKS[1]);
  const busy = (await busySeconds()) - before;
  console.table({
    units: `${units[0]} to ${units.at(-1)}`,
    "frames a second": (units.length / seconds).toFixed(1),
    "ticks a second": (ticks / seconds).toFixed(1),
    "processor ms a frame": ((busy * 1000) / units.length).toFixed(1),
  });
} finally {
  await play.close();
  await browser.close();
}
