// Builds elements. Strings always become text, never markup.

const SVG = "http://www.w3.org/2000/svg";

export const byId = (id) => document.getElementById(id);

/** `attributes.class` may be a list, and `onclick` a function. False and null entries are left out. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (!isGiven(value)) continue;
    if (name === "onclick") made.addEventListener("click", value);
    else made.setAttribute(name, Array.isArray(value) ? value.filter(Boolean).join(" ") : value);
  }
  made.append(...children.filter(isGiven));
  return made;
}

export function icon(name, kind = "") {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", `icon ${kind}`);
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#icon-${name}`);
  return svg;
}

/** A number or a rank with a proper minus sign. */
export const signed = (number) => String(number).replace("-", "−");

const isGiven = (value) => value !== false && value !== null && value !== undefined;
