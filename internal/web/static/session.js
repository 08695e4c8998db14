// What every page does.
import { exchange } from "./http.js";
import { onPress, showNotes } from "./notices.js";
import { forgetAll } from "./tab.js";

showNotes();

const signOut = document.getElementById("sign-out");
if (signOut) {
  onPress(signOut, async () => {
    await exchange("/signout", { method: "POST" });
    forgetAll();
    location.assign("/signin");
  });
}
