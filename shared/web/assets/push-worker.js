// Shows an alert that arrives by Web Push, and opens its offer when it is clicked.
self.addEventListener("push", event => {
  const { title, body, url, tag } = event.data.json();
  event.waitUntil(self.registration.showNotification(title, { body, tag, data: url, icon: "icon.svg" }));
});

self.addEventListener("notificationclick", event => {
  event.notification.close();
  event.waitUntil(self.clients.openWindow(event.notification.data || "../my-alerts"));
});
