import { pause } from "./dom.js";
import { exchange, Refusal } from "./http.js";
import { proceed } from "./standin.js";

/** @param {unknown} error */
const asksForKey = (error) => error instanceof Refusal && error.problem.status === 401;

do await pause(2000);
while (!(await exchange(location.pathname, { method: "HEAD" }).then(() => true, asksForKey)));
proceed();
