import { fillFromEarlier } from "./again.js";
import { find } from "./dom.js";
import { onSubmit } from "./send.js";
import { ask } from "./sweepparts.js";

const form = find("form", HTMLFormElement);

onSubmit(form, () => ask("rules", form, {}, null));
fillFromEarlier(form, async (sweep) => sweep.options);
