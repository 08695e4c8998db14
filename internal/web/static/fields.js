// This module rewords the API's messages, so that they call each parameter what the form on this page calls it.

/** @param {string} name a parameter's */
const fieldOf = (name) => document.querySelector(`label [name="${name}"]`);

/**
 * Returns a field's label, without any explanation that follows a comma or a colon.
 * @param {Element} field
 */
function labelOf(field) {
  const nodes = [...(field.closest("label")?.childNodes ?? [])];
  const words = nodes.filter((node) => node instanceof Text).map((node) => node.data).join("");
  return words.split(/[,:]/)[0].trim();
}

/**
 * Words a mention of a parameter, such as max_move or sequence=nim.
 * @param {string} mention
 */
function reworded(mention) {
  const [name, value] = mention.split("=");
  const field = fieldOf(name);
  if (!field) return mention;
  if (!value) return `“${labelOf(field)}”`;
  const choice = field.querySelector(`option[value="${value}"]`)?.textContent;
  return `“${labelOf(field)}: ${choice ?? value}”`;
}

/**
 * Replaces the names of parameters with the labels of their fields.
 * @param {string} detail a list of faults, each of the form "name: what is wrong"
 */
export function withLabels(detail) {
  // A quotation is the user's own text. Matching it first keeps the other patterns out of it.
  const quotationOrName = /"(?:\\.|[^"])*"|(?<=^|; )(\w+)(?=: )|\b(\w+=\w+|[a-z]+_\w+)/g;
  return detail.replace(quotationOrName, (match, subject, mention) => {
    if (mention) return reworded(mention);
    const field = subject && fieldOf(subject);
    return field ? labelOf(field) : match;
  });
}
