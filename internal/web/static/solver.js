// This module runs the Submit form's fields for a solver of the operator's own. They show only if there is one.
import { fill, find, h, part } from "./dom.js";
import { exchange } from "./http.js";

const name = find("solver", HTMLInputElement);

/** @returns {{solver: string, lines: boolean} | undefined} the parameters for the chosen solver, if there is one */
export function chosenSolver() {
  const solver = name.value.trim();
  return solver ? { solver, lines: find("lines", HTMLInputElement).checked } : undefined;
}

/** Shows the fields that go with the choice. A solver takes its input as it is, so no rule applies. */
function showFields() {
  const isChosen = Boolean(chosenSolver());
  if (isChosen) part("own-solver").hidden = false;
  part("by-line").hidden = !isChosen;
  part("own-games").hidden = isChosen;
}

/** Goes back to Cairn's own games. */
export function chooseNoSolver() {
  name.value = "";
  showFields();
}

/** Call it once the form's draft is restored. */
export async function offerSolvers() {
  name.addEventListener("input", showFields);
  showFields();
  // The form works without the list, and a failure to reach the service shows when the form is sent.
  const reply = await exchange("/v1/solvers").catch(() => undefined);
  /** @type {import("./api.js").Solver[]} */
  const solvers = reply ? (await reply.json()).data : [];
  fill("solvers", ...solvers.map((solver) => h("option", { value: solver.name })));
  if (solvers.length > 0) part("own-solver").hidden = false;
}
