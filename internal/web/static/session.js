// This module shows the notes left for a page, and handles signing out.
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
