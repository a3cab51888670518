"use strict";

const byId = (id) => document.getElementById(id);
const thousands = (number) => number.toLocaleString("en");

/** Makes an element. String children become text, never markup. Falsy children are skipped. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}
