import { alertBox, button, h } from "./dom.js";

export const input = (name, properties) => h("input", { name, autocomplete: "off", ...properties });

export const number = (name, min, max, properties) =>
  input(name, { type: "number", min, max, step: 1, required: true, ...properties });

export const select = (name, options, properties) =>
  h("select", { name, ...properties }, options.map(([value, label]) => h("option", { value }, label)));

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small", hint));

export const checkbox = (name, label, checked) => h("label.check", input(name, { type: "checkbox", checked }), label);

/** A form that submits once at a time and shows why it failed. `submit` gets its controls. */
export function form({ label, kind = "primary", submit, beside }, ...children) {
  const problem = alertBox();
  const send = h(`button.${kind}`, label);
  const element = h("form.stack", children, problem, h("div.actions.end", beside, send));
  element.onsubmit = async (event) => {
    event.preventDefault();
    send.disabled = true;
    problem.report(null);
    await submit(element.elements).catch(problem.report);
    send.disabled = false;
  };
  return element;
}

/** A form in a modal dialog, which closes once `submit` has succeeded. */
export function dialog({ title, submit, ...options }, ...children) {
  const element = h("dialog", { ariaLabel: title, onclose: () => element.remove() }, h("h2", title));
  const close = () => element.close();
  const beside = button("Cancel", close);
  element.append(form({ ...options, beside, submit: (controls) => submit(controls).then(close) }, children));
  document.getElementById("page").append(element);
  element.showModal();
}
