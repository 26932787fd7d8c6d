// The server draws a chart in a space of 1000 by 1000. This reads values off it, by pointer or arrow keys.
function readChart(chart) {
  const plot = chart.querySelector(".plot"), canvas = chart.querySelector(".canvas");
  const from = Number(chart.dataset.from), length = chart.dataset.to - from;
  const dates = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: length < 10 * 86400e3 ? "short" : undefined });
  const labels = chart.querySelectorAll(".legend label");
  const lines = [...chart.querySelectorAll(".line")].map((path, i) => ({
    path,
    label: labels[i],
    steps: path.dataset.steps.split(" ").map(step => step.split(",")),
  }));
  const cursor = canvas.appendChild(shape("g", { class: "cursor" })), readout = plot.appendChild(element("div", "readout"));
  let at = 1000;

  function show(x) {
    at = Math.min(Math.max(x, 0), 1000);
    const left = `${at / 10}%`;
    const values = lines.filter(line => line.label.control.checked)
      .map(({ label, steps }) => ({ label, step: steps.findLast(step => step[0] <= at) }))
      .filter(({ step }) => step?.[2]).sort((a, b) => a.step[2] - b.step[2]);
    cursor.replaceChildren(shape("line", { x1: left, x2: left, y2: "100%" }),
      ...values.map(({ label, step }) => shape("circle", { class: label.className, cx: left, cy: `${step[1] / 10}%`, r: 5 })));
    readout.replaceChildren(element("p", "", dates.format(from + length * at / 1000), values.length ? "" : ": not on sale"),
      ...values.map(({ label, step }) => element("p", label.className,
        element("span", "", label.querySelector(".name").textContent), element("b", "", money(step[2], chart.dataset.currency)))));
    const beside = plot.clientWidth - canvas.clientWidth * (1 - at / 1000) + (at > 500 ? -readout.offsetWidth - 14 : 14);
    readout.style.left = `${Math.min(Math.max(beside, 0), plot.clientWidth - readout.offsetWidth)}px`;
  }
  const hide = () => [cursor, readout].forEach(part => part.replaceChildren());
  const follow = event => show(1000 * (event.clientX - canvas.getBoundingClientRect().left) / canvas.clientWidth);

  for (const { path, label } of lines) {
    label.addEventListener("pointerenter", () => path.classList.toggle("singled", label.control.checked));
    for (const end of ["pointerleave", "change"]) label.addEventListener(end, () => path.classList.remove("singled"));
  }
  Object.assign(plot, { tabIndex: 0, role: "group", ariaLabel: "Price chart. The arrow keys read it." });
  readout.ariaLive = "polite";
  plot.addEventListener("pointermove", follow);
  plot.addEventListener("pointerdown", follow);
  plot.addEventListener("pointerleave", event => event.pointerType === "mouse" && hide());
  plot.addEventListener("focus", () => show(at));
  plot.addEventListener("blur", hide);
  plot.addEventListener("keydown", event => {
    const move = { ArrowLeft: -10, ArrowRight: 10, Home: -1000, End: 1000 }[event.key];
    if (event.key === "Escape") hide();
    if (!move) return;
    event.preventDefault();
    show(at + move);
  });
}
document.querySelectorAll(".chart").forEach(readChart);

