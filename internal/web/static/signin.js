import { request } from "./api.js";
import { attempt, find, part } from "./dom.js";

part("form").addEventListener("submit", (event) => {
  event.preventDefault();
  const key = encodeURIComponent(find("key", HTMLInputElement).value.trim());
  attempt(async () => {
    await request("/signin", { method: "POST", headers: { Authorization: `Bearer ${key}` } });
    // This page also stands in for any page that needs a key, at that page's address.
    if (location.pathname === "/signin") location.assign("/");
    else location.reload();
  });
});
