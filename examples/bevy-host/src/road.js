// What Convoy adds to the page.

import { addMeasures, addPainter, camera, screenX, screenY, write } from "/extend.js";

/** The verge, the tarmac and the centre line. Widths and dashes are in cells. */
const STROKES = [
  { colour: "#4a4835", width: 2.3, dashes: [] },
  { colour: "#3a3d41", width: 1.8, dashes: [] },
  { colour: "#c9c39a66", width: 0.07, dashes: [0.6, 0.8] },
];

addMeasures({ shield: "points", thirst: "litres/cell" });

addPainter("under", (pen, { map, houses }) => {
  /** @type {[number, number][]} */
  const road = map?.road ?? [];
  pen.lineJoin = "round";
  pen.lineCap = "round";
  pen.beginPath();
  for (const [x, y] of road) pen.lineTo(screenX(x), screenY(y));
  for (const { colour, width, dashes } of STROKES) {
    pen.strokeStyle = colour;
    pen.lineWidth = width * camera.scale;
    pen.setLineDash(dashes.map((cells) => cells * camera.scale));
    pen.stroke();
  }
  for (const [x, y] of road.slice(-1)) {
    pen.fillStyle = "#3a3d41";
    pen.fillRect(screenX(x - 2.6), screenY(y - 2.4), 5.2 * camera.scale, 6.3 * camera.scale);
    /** @type {(number | null)[]} */
    const goals = map?.goals ?? [];
    const scores = goals.flatMap((goal, at) => (goal ? [`${houses[at].credits} / ${goal}`] : []));
    write(pen, scores.join("  "), screenX(x), screenY(y + 3.9) + 12, "#ffd75e", 13);
  }
});
