// Subscribes this browser, and sends the alert's form with the subscription in place of an address.
function offerPush(button) {
  const { form } = button, { pushKey, worker } = form.dataset, progress = form.querySelector("[data-progress]");
  button.hidden = !(pushKey && "PushManager" in window && "serviceWorker" in navigator);
  button.addEventListener("click", async () => {
    if (form.elements.target_price?.reportValidity() === false) return;
    button.disabled = true;
    progress.textContent = "Waiting for your browser…";
    try {
      if (await Notification.requestPermission() !== "granted") {
        progress.textContent = "Notifications are blocked. Allow them in this site’s settings, or use email.";
        return;
      }
      const { pushManager } = await activated(await navigator.serviceWorker.register(worker));
      const subscription = await pushManager.subscribe({ userVisibleOnly: true, applicationServerKey: pushKey });
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "push", value: JSON.stringify(subscription) }));
      form.submit();
    } catch {
      progress.textContent = "This browser could not subscribe. Use email instead.";
    } finally {
      button.disabled = false;
    }
  });
}

async function activated(registration) {
  const worker = registration.installing ?? registration.waiting;
  while (worker && !registration.active && worker.state !== "redundant") {
    await new Promise(changed => worker.addEventListener("statechange", changed, { once: true }));
  }
  return registration;
}
document.querySelectorAll("[data-push]").forEach(offerPush);

