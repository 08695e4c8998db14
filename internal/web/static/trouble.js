import { pause } from "./dom.js";
import { proceed, statusNow } from "./standin.js";

do await pause(2000);
while (![200, 401].includes(await statusNow()));
proceed();
