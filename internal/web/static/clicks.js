// This module makes a double click act once. The first click often changes what lies under the pointer, so the second
// is ignored wherever it lands. A control that is meant to be pressed quickly has the attribute data-repeats.

addEventListener("click", (click) => {
  const repeats = click.target instanceof Element && click.target.closest("[data-repeats]");
  if (click.detail <= 1 || repeats) return;
  click.preventDefault();
  click.stopPropagation();
}, { capture: true });
