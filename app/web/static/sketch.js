// The drawing pad. A drawing lives in the address: strokes parted by dots, two letters to a number.

const LETTERS = "0123456789abcdefghijklmnopqrstuv";
const SIDE = 512, STEP = 6, KEY_STEP = 16;
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const encode = (strokes) =>
  strokes.map((stroke) => stroke.flat().map((n) => LETTERS[n >> 5] + LETTERS[n & 31]).join("")).join(".");

const decode = (text) =>
  text.split(".").filter(Boolean).map((stroke) =>
    (stroke.match(/.{4}/g) ?? []).map((point) => point.match(/../g).map((n) => parseInt(n, 32))));

function paint(canvas, strokes) {
  const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white", lineWidth: 5, lineCap: "round", lineJoin: "round" });
  pen.fillRect(0, 0, SIDE, SIDE);
  for (const stroke of strokes) {
    pen.beginPath();
    for (const point of [...stroke.slice(0, 1), ...stroke]) pen.lineTo(...point);
    pen.stroke();
  }
  return pen;
}

export function drawingOf(text) {
  const canvas = Object.assign(document.createElement("canvas"), { width: SIDE, height: SIDE });
  paint(canvas, decode(text));
  return new Promise((resolve) => canvas.toBlob(resolve));
}

// Calls `drawn` after each stroke. Returns the way to show a drawing.
export function pad(canvas, drawn) {
  let strokes = [], stroke = null, tip = [SIDE / 2, SIDE / 2];

  function show() {
    const pen = paint(canvas, stroke ? [...strokes, stroke] : strokes);
    if (!canvas.matches(":focus-visible")) return;
    pen.fillStyle = stroke ? "#d9480f" : "#1864c0";
    pen.fillRect(tip[0] - 6, tip[1] - 6, 12, 12);
  }

  function moveTo(x, y) {
    tip = [x, y].map((n) => Math.round(Math.min(Math.max(n, 0), SIDE - 1)));
    const last = stroke?.at(-1);
    if (stroke && (!last || Math.hypot(tip[0] - last[0], tip[1] - last[1]) >= STEP)) stroke.push(tip);
    show();
  }

  function follow(event) {
    const box = canvas.getBoundingClientRect();
    moveTo(((event.clientX - box.left) / box.width) * SIDE, ((event.clientY - box.top) / box.height) * SIDE);
  }

  function lift() {
    if (!stroke) return;
    [strokes, stroke] = [[...strokes, stroke], null];
    drawn(encode(strokes));
  }

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    stroke = [];
    follow(event);
  };
  canvas.onpointermove = (event) => stroke && follow(event);
  canvas.onpointerup = canvas.onpointercancel = lift;
  canvas.onfocus = canvas.onblur = show;
  canvas.onkeydown = (event) => {
    if (!(event.key in MOVES) && event.key !== " ") return;
    event.preventDefault();
    if (event.key === " " && stroke) return lift();
    if (event.key === " ") stroke = [];
    const [across, down] = MOVES[event.key] ?? [0, 0];
    moveTo(tip[0] + KEY_STEP * across, tip[1] + KEY_STEP * down);
  };
  return (text) => {
    strokes = decode(text);
    show();
  };
}
