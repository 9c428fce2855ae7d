// Android turns the camera's frames with the screen, and a phone that lies flat keeps whichever angle it had.
// So a flat phone sends what its sensor sees. One that stands is right to send its picture upright.

const [FLAT_BELOW, STANDS_FROM] = [15, 25];
const radians = (degrees) => (degrees * Math.PI) / 180;

// iOS tells its tilt only after a question, so there the laptop turns the picture back.
let stands = navigator.vendor.startsWith("Apple");

addEventListener("deviceorientation", ({ beta, gamma }) => {
  if (beta === null) return;
  const level = Math.abs(Math.cos(radians(beta)) * Math.cos(radians(gamma)));
  stands = level < Math.cos(radians(stands ? FLAT_BELOW : STANDS_FROM));
});

// Clockwise, in degrees. A sensor's picture is always wider than it is high.
function turnBack({ videoWidth, videoHeight, srcObject }) {
  if (stands) return 0;
  const angle = screen.orientation?.angle ?? 0;
  const sensor = videoWidth < videoHeight === (angle % 180 === 0) ? 90 : 0;
  const facesUser = srcObject.getVideoTracks()[0].getSettings().facingMode === "user";
  return facesUser ? sensor - angle : angle - sensor;
}

export function drawFrame(canvas, video, longestSide) {
  const scale = Math.min(1, longestSide / Math.max(video.videoWidth, video.videoHeight));
  const [across, down] = [video.videoWidth * scale, video.videoHeight * scale].map(Math.round);
  const turn = turnBack(video);
  const [width, height] = turn % 180 ? [down, across] : [across, down];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d", { alpha: false });
  pen.setTransform(1, 0, 0, 1, width / 2, height / 2);
  pen.rotate(radians(turn));
  pen.drawImage(video, -across / 2, -down / 2, across, down);
}
