// This module starts what every page has.
import { showAccount } from "./account.js";
import "./clicks.js";
import "./downloads.js";
import { usesKeys } from "./key.js";
import { showNotes } from "./notices.js";
import "./pinned.js";

showNotes();
if (usesKeys) showAccount();
