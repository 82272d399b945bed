// Evaluates to the texts on show whose contrast is under 4.5 to 1.
(() => {
  const paint = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  const luminance = (layers) => {
    for (const colour of layers) {
      paint.fillStyle = colour;
      paint.fillRect(0, 0, 1, 1);
    }
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b;
  };
  const behind = (e) => (e ? [...behind(e.parentElement), getComputedStyle(e).backgroundColor] : []);
  return [...document.body.querySelectorAll("*")].flatMap((e) => {
    if (!e.checkVisibility() || ![...e.childNodes].some((node) => node.data?.trim())) return [];
    const [a, b] = [behind(e), [...behind(e), getComputedStyle(e).color]].map((layers) => luminance(layers) + 0.05);
    const ratio = Math.max(a / b, b / a);
    return ratio < 4.5 ? [`${e.textContent.slice(0, 30)}: ${ratio.toFixed(2)}`] : [];
  });
})();
