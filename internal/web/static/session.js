import { request } from "./api.js";
import { attempt } from "./dom.js";

document.getElementById("sign-out")?.addEventListener("click", () =>
  attempt(async () => {
    await request("/signout", { method: "POST" });
    location.assign("/signin");
  }));
