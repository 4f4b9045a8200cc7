// Measures how fast the page draws a large battle, with all of it in view:
//   BREVET=target/release/brevet node tests/browser/frame-rate.js [UNITS]

import fs from "node:fs";
import { launch, Playtest } from "./playtest.js";

const UNITS = Number(process.argv[2] ?? 1000);
const SECONDS = 10;
const ARMIES = {
  allies: ["2tnk", "1tnk", "e1", "e3", "arty"],
  soviet: ["3tnk", "4tnk", "e1", "ttnk", "shok"],
};

function scenario() {
  const side = Math.ceil(Math.sqrt(UNITS) * 2.5);
  const armies = Object.entries(ARMIES).flatMap(([house, types], army) => [
    `[[house]]\nname = "${house}"\nfaction = "${house}"`,
    ...types.map(
      (type, group) => `[[unit]]\nhouse = "${house}"\ntype = "${type}"\nrank = ${group % 4}
count = ${UNITS / 10}\nat = [${side * (0.3 + 0.4 * army)}, ${side / 2}]\narea = [${side * 0.36}, ${side * 0.9}]`,
    ),
    // Reinforcements keep the count from falling.
    `[[unit]]\nhouse = "${house}"\ntype = "${types[0]}"\ntick = 15\nevery = 15\ncount = ${Math.ceil(UNITS / 70)}
at = [${side * (0.1 + 0.8 * army)}, ${side / 2}]\narea = [2, ${side * 0.9}]`,
  ]);
  return [`size = [${side}, ${side}]`, ...armies].join("\n");
}

/** Runs in the page. */
async function measure(seconds) {
  const { store } = await import("/store.js");
  const pen = document.getElementById("field").getContext("2d");
  const [start, firstTick] = [performance.now(), store.frame.battle.tick];
  const [times, counts] = [[], []];
  while (performance.now() - start < seconds * 1000) {
    // This callback follows the page's own, and reading a pixel waits for the drawing to end.
    const began = await new Promise(requestAnimationFrame);
    pen.getImageData(0, 0, 1, 1);
    times.push(performance.now() - began);
    counts.push(store.frame.battle.units.length);
  }
  times.sort((a, b) => a - b);
  return {
    units: `${Math.min(...counts)} to ${Math.max(...counts)}`,
    "frames a second": times.length / seconds,
    "ticks a second": (store.frame.battle.tick - firstTick) / seconds,
    "ms to draw, median": times[Math.floor(times.length / 2)].toFixed(1),
    "ms to draw, 95th percentile": times[Math.floor(times.length * 0.95)].toFixed(1),
  };
}

const browser = await launch();
const play = new Playtest(browser);
try {
  fs.writeFileSync(play.path("large.toml"), scenario());
  await play.start(["ra", "--scenario", play.path("large.toml"), "--paused"]);
  const page = await play.open();
  await play.press("Play");
  await play.shows("#time", /0:0[2-9]|0:[1-5]/);
  console.table(await page.evaluate(measure, SECONDS));
} finally {
  await play.close();
  await browser.close();
}
