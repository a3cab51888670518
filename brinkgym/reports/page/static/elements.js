"use strict";

const byId = (id) => document.getElementById(id);
const thousands = (number) => number.toLocaleString("en");

/** Children that are strings become text, never markup. Those that are empty are left out. */
function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}
