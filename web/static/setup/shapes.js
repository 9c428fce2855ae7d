// The table's outline, in shares of the picture's width and height.

const TURN = 2 * Math.PI;
const mean = (points) => [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

// Points all along the edge, clockwise. A rim is the smooth curve through its points.
export function edge(outline, count = 240) {
  const n = outline.length;
  return Array.from({ length: count }, (_, index) => {
    const at = (index * n) / count;
    if (n === 4) return between(outline[Math.floor(at)], outline[Math.ceil(at) % 4], at % 1);
    const weights = outline.map((_, point) => {
      const half = (TURN * (at - point)) / n / 2;
      return Math.abs(Math.sin(half)) < 1e-9 ? 1 : Math.sin(n * half) / (n * (n % 2 ? Math.sin(half) : Math.tan(half)));
    });
    return [0, 1].map((axis) => weights.reduce((sum, weight, point) => sum + weight * outline[point][axis], 0));
  });
}

export function onEdge(outline, [x, y], [width, height]) {
  const gap = (point) => Math.hypot((point[0] - x) * width, (point[1] - y) * height);
  return edge(outline).reduce((best, point) => (gap(point) < gap(best) ? point : best));
}

// The place on the edge that is furthest from those `taken`.
export function freeSeat(outline, taken, [width, height]) {
  const room = ([x, y]) => Math.min(...taken.map((seat) => Math.hypot((seat[0] - x) * width, (seat[1] - y) * height)));
  return edge(outline).reduce((best, point) => (room(point) > room(best) ? point : best));
}

// In turns, clockwise from straight up.
export function bearing(outline, [x, y]) {
  const middle = mean(outline);
  return (Math.atan2(x - middle[0], middle[1] - y) / TURN + 1) % 1;
}

// Seats spread along the edge, clockwise from the far side.
export function evenSeats(outline, count) {
  const points = edge(outline);
  const first = points.reduce(
    (best, point, index) =>
      Math.cos(TURN * bearing(outline, point)) > Math.cos(TURN * bearing(outline, points[best])) ? index : best,
    0,
  );
  return Array.from(
    { length: count },
    (_, seat) => points[(first + Math.round((seat * points.length) / count)) % points.length],
  );
}

export function reshaped(outline, round) {
  const [xs, ys] = [0, 1].map((axis) => edge(outline).map((point) => point[axis]));
  const [left, top, right, bottom] = [Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys)];
  if (!round)
    return [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
  const rim = (_, point) => [
    left + ((right - left) * (1 + Math.cos((TURN * point) / 6))) / 2,
    top + ((bottom - top) * (1 + Math.sin((TURN * point) / 6))) / 2,
  ];
  return Array.from({ length: 6 }, rim);
}
