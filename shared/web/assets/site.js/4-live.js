// Follows /events/products. A hidden tab lets go of its stream, which on AWS holds a function.
function followChanges(onChange, onState) {
  let source, retry, since = "now", failures = 0;
  function connect() {
    clearTimeout(retry);
    source?.close();
    if (document.hidden) return void (since = "now");
    source = new EventSource(`${root}events/products?since=${encodeURIComponent(since)}`);
    source.onopen = () => { failures = 0; onState(true); };
    source.onmessage = event => { since = event.lastEventId; onChange(JSON.parse(event.data)); };
    source.onerror = () => {
      onState(false);
      // The browser retries a broken connection by itself, but not a refused one.
      if (source.readyState !== EventSource.CLOSED) return;
      if (++failures > 3) since = "now";
      retry = setTimeout(connect, Math.min(1000 * 2 ** failures, 30e3) * (0.5 + Math.random() / 2));
    };
  }
  document.addEventListener("visibilitychange", connect);
  connect();
}

// Every change is counted, but only the biggest few of each second are drawn, so any rate can be read.
function showLive(board) {
  const rowsASecond = 3, rowsKept = 14;
  const part = selector => board.querySelector(selector), ticker = part(".ticker");
  const counts = { rate: 0, drops: 0, rises: 0, restocked: 0 }, seconds = Array(60).fill(0), withdrawn = new Set();
  let arrived = 0, moved = 0, biggest = [], paused = false, drawing = false, watched = 0;

  function count(change) {
    arrived++;
    // A price that is taken back leaves the list, also if it is still on its way there.
    for (const version of change.withdraws ?? []) withdrawn.add(`${change.listing_id}-${version}`);
    if (change.availability === "in_stock" && change.previous_availability === "out_of_stock") counts.restocked++;
    const move = change.kind === "price" && change.price && change.previous_price ? change.price / change.previous_price - 1 : 0;
    if (!move) return;
    counts[move < 0 ? "drops" : "rises"]++;
    moved++;
    biggest = [...biggest, { ...change, move }].sort((a, b) => Math.abs(b.move) - Math.abs(a.move)).slice(0, rowsASecond);
  }

  function row(change, product) {
    const item = part("template").content.firstElementChild.cloneNode(true);
    const fill = (selector, properties) => Object.assign(item.querySelector(selector), properties);
    item.className = "fresh";
    item.dataset.change = `${change.listing_id}-${change.version}`;
    fill("a", { href: `${root}p/${change.product_id}` });
    fill("bdi", { textContent: product?.title || change.sku || "A product" });
    fill("[data-shop]", { textContent: change.retailer });
    fill("time", { dateTime: change.observed_at, title: "", textContent: new Date(change.observed_at).toLocaleTimeString(locale) });
    fill("s", { textContent: money(change.previous_price, change.currency) });
    fill("b", { textContent: money(change.price, change.currency) });
    fill(".tag", { className: change.move < 0 ? "tag good" : "tag bad", textContent: `${change.move < 0 ? "−" : "+"}${Math.abs(100 * change.move).toFixed(1)}%` });
    if (product?.image_url) {
      const src = /^https?:/i.test(product.image_url) ? product.image_url : root + product.image_url;
      item.querySelector(".picture").append(Object.assign(new Image(), { src, alt: "" }));
    }
    return item;
  }

  async function drawRows() {
    const changes = biggest;
    part("[data-sampling]").textContent = moved > rowsASecond ? `The ${rowsASecond} biggest of ${moved.toLocaleString(locale)} new moves` : "Newest first";
    [biggest, moved, drawing] = [[], 0, true];
    const products = await fetch(`${root}live/products?${new URLSearchParams(changes.map(change => ["id", change.product_id]))}`)
      .then(response => response.json()).catch(() => ({}));
    ticker.prepend(...changes.map(change => row(change, products[change.product_id])));
    [...ticker.children].slice(rowsKept).forEach(old => old.remove());
    drawing = false;
  }

  setInterval(() => {
    seconds.push(arrived);
    seconds.shift();
    arrived = 0;
    const recent = seconds.slice(-Math.min(++watched, 10)), peak = Math.max(...seconds, 1);
    counts.rate = recent.reduce((sum, n) => sum + n) / recent.length;
    [...ticker.children].filter(item => withdrawn.has(item.dataset.change)).forEach(item => item.remove());
    biggest = biggest.filter(change => !withdrawn.has(`${change.listing_id}-${change.version}`));
    if (!drawing) withdrawn.clear();
    if (paused) return;
    for (const [name, value] of Object.entries(counts)) {
      part(`[data-count=${name}]`).textContent = value.toLocaleString(locale, { maximumFractionDigits: value < 10 ? 1 : 0 });
    }
    part("[data-bars]").setAttribute("d", seconds.map((n, i) => `M${i + 0.5} 20v${-0.4 - 19.6 * n / peak}`).join(""));
    // Rows hold still while someone is about to choose one.
    if (biggest.length && !drawing && !ticker.matches(":has(a:hover), :focus-within")) drawRows();
  }, 1000);

  part("[data-pause]").addEventListener("click", event => {
    paused = !paused;
    event.target.textContent = paused ? "Resume" : "Pause";
  });
  followChanges(count, connected => Object.assign(part("[data-link]"),
    connected ? { className: "stock in_stock", textContent: "Live" } : { className: "stock", textContent: "Reconnecting" }));
}
document.querySelectorAll("[data-live]").forEach(showLive);
