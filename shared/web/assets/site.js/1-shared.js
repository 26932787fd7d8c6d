// The files of this folder are served as one module, in the order of their names.
const { root, locale } = document.documentElement.dataset;

const money = (amount, currency) => new Intl.NumberFormat(locale, { style: "currency", currency }).format(amount);

// Text always goes in as text, never as markup.
function element(name, className, ...children) {
  const made = document.createElement(name);
  made.className = className;
  made.append(...children);
  return made;
}

function shape(name, attributes) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [attribute, value] of Object.entries(attributes)) made.setAttribute(attribute, value);
  return made;
}

