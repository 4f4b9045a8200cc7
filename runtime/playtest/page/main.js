// What the arena adds to the page.

import {
  addMeasures,
  addOrder,
  addPainter,
  addPlacingTab,
  addStyle,
  drawReachWith,
  drawStatusWith,
  screenX,
  screenY,
} from "/extend.js";
import { sidebar } from "./build.js";
import { drawGround } from "./ground.js";
import { drawShots } from "./shots.js";

addStyle("/game/build.css");
addPlacingTab("build", "Build", sidebar);
addOrder({ input: "chronoshift", label: "Chronoshift", aim: "point" });
addMeasures({ wait: "ticks", gather_rate: "ore/s", capacity: "ore", promotion_cost: "%" });
addPainter("under", drawGround);
addPainter("over", drawShots);

// An octagon, because the arena's distance is the larger axis difference plus half the smaller.
drawReachWith((pen, x, y, range) => {
  for (let corner = 0; corner < 8; corner++) {
    const [angle, out] = [(corner * Math.PI) / 4, corner % 2 ? (range * Math.SQRT2) / 1.5 : range];
    pen.lineTo(screenX(x + Math.cos(angle) * out), screenY(y + Math.sin(angle) * out));
  }
});

drawStatusWith("chronoshifted", (pen, left, top, radius) => {
  pen.strokeStyle = "#c792ea";
  pen.lineWidth = 1.5;
  pen.setLineDash([6, 3]);
  pen.beginPath();
  pen.arc(left, top, radius + 3, 0, 2 * Math.PI);
  pen.stroke();
});
