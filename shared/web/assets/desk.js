// Shortcuts, pages that keep themselves current, and uploads.
const { root } = document.documentElement.dataset;

// A key decides once a page, so that neither holding it nor a second press decides the next review unseen.
let decided = false;
addEventListener("pageshow", () => { decided = false; });
addEventListener("keydown", event => {
  if (decided || event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select")) return;
  const control = [...document.querySelectorAll("[aria-keyshortcuts]")].find(c => c.getAttribute("aria-keyshortcuts") === event.key.toUpperCase());
  decided = Boolean(control);
  control?.click();
});

addEventListener("submit", event => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// What was true a moment ago must not go on saying that all is well.
function showOutOfDate(part) {
  if (part.querySelector("[role=alert]")) return;
  const textContent = `Since ${new Date().toLocaleTimeString()}, Lowtide or its database has not answered. What follows is out of date. Still trying.`;
  part.querySelectorAll(".notice.good, .title .stock").forEach(claim => claim.remove());
  part.querySelector(".title").after(Object.assign(document.createElement("p"), { className: "notice bad", role: "alert", textContent }));
}

// Replaces the part of the page that asks for it, unless someone is using it.
function keepCurrent() {
  const part = document.querySelector("[data-refresh]");
  if (!part) return;
  setTimeout(async () => {
    if (document.hidden || part.matches(":focus-within")) return keepCurrent();
    const response = await fetch(location.href).catch(() => null);
    if (response?.redirected) return location.replace(response.url);
    if (response?.ok) part.replaceWith(new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".page > .stack"));
    else showOutOfDate(part);
    keepCurrent();
  }, part.dataset.refresh);
}
keepCurrent();

// Only XMLHttpRequest tells how much of a file has gone.
const put = (url, file, onProgress) => new Promise((resolve, reject) => {
  const request = new XMLHttpRequest();
  request.open("PUT", url);
  request.upload.onprogress = event => onProgress(event.loaded / (event.total || 1));
  request.onloadend = () => request.status === 200 ? resolve() : reject(new Error("The file did not arrive. Check your connection, and try again."));
  request.send(file);
});

function offerUpload(form) {
  const part = selector => form.querySelector(selector), chooser = part("[type=file]"), bar = part("progress");
  const say = (textContent, className = "small") => Object.assign(part("[data-progress]"), { textContent, className });
  const setBusy = busy => {
    bar.hidden = !busy;
    form.querySelectorAll("button").forEach(button => { button.disabled = busy; });
  };

  async function send(file, action) {
    const body = new URLSearchParams([...new FormData(form), ["do", action], ["filename", file.name], ["size", file.size]]);
    const slot = await fetch(form.action, { method: "POST", body }).then(response => response.json())
      .catch(() => ({ error: "The upload could not start. Reload the page, and try again." }));
    if (slot.error) throw new Error(slot.error);
    await put(slot.url, file, sent => { bar.value = sent; say(`Sending: ${Math.floor(100 * sent)}%`); });
    if (action === "upload") return location.assign(`${root}retailer/arrival?key=${encodeURIComponent(slot.key)}`);
    bar.removeAttribute("value");
    say("Reading the file…");
    const check = document.body.appendChild(Object.assign(document.createElement("form"), { method: "post", action: `${root}retailer/check` }));
    check.append(form.elements.guard.cloneNode(), Object.assign(document.createElement("input"), { type: "hidden", name: "key", value: slot.key }));
    check.submit();
  }

  const showName = () => { if (chooser.files[0]) part("[data-filename]").textContent = chooser.files[0].name; };
  chooser.addEventListener("change", showName);
  addEventListener("pageshow", () => { setBusy(false); showName(); });
  form.addEventListener("submit", event => {
    event.preventDefault();
    setBusy(true);
    send(chooser.files[0], event.submitter.value).catch(error => { setBusy(false); say(error.message, "small failed"); });
  });
}
document.querySelectorAll("[data-upload]").forEach(offerUpload);
