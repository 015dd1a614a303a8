// The form for a match's settings and seat options, drawn from their JSON Schemas.
import { byId, make } from "./dom.js";

export function askForSetup({ game, match, setup }, restart) {
  const dialog = byId("setup");
  const settings = form(game.settings, match?.settings ?? setup.settings);
  const forms = [];
  let options = [];

  function drawOptions() {
    if (!game.seat_options || !settings.valid()) return;
    const { seats } = settings.read();
    while (forms.length < seats) forms.push(form(game.seat_options, setup.options[forms.length]));
    options = forms.slice(0, seats);
    byId("options").replaceChildren(
      ...options.map(({ element }, seat) => make("fieldset", {}, make("legend", {}, `Seat ${seat}`), element)),
    );
  }

  settings.element.oninput = drawOptions;
  byId("settings").replaceChildren(settings.element);
  byId("options").replaceChildren();
  drawOptions();
  dialog.returnValue = "";
  dialog.onclose = () => {
    if (dialog.returnValue !== "restart") return;
    restart({ settings: settings.read(), options: { ...options.map((one) => one.read()) } });
  };
  dialog.showModal();
  settings.element.querySelector("input, select").focus();
}

/** As the lobby words it. */
function inWords(identifier) {
  return identifier.charAt(0).toUpperCase() + identifier.slice(1).replaceAll("_", " ");
}

function form(schema, values = {}) {
  const fields = Object.entries(schema.properties).map(([name, property]) => {
    const { input, read } = control(property, name in values ? values[name] : property.default);
    const label = make(
      "label",
      { title: property.description ?? "" },
      make("span", {}, property.title ?? inWords(name)),
      input,
    );
    return { name, input, read, label };
  });
  return {
    element: make("div", { className: "fields" }, ...fields.map(({ label }) => label)),
    valid: () => fields.every(({ input }) => input.validity.valid),
    read: () => Object.fromEntries(fields.map(({ name, read }) => [name, read()])),
  };
}

function control(property, value) {
  if (property.enum) {
    const choices = property.enum.map((one) => make("option", { selected: one === value }, inWords(String(one))));
    const input = make("select", {}, ...choices);
    return { input, read: () => property.enum[input.selectedIndex] };
  }
  if (property.type === "boolean") {
    const input = make("input", { type: "checkbox", checked: value });
    return { input, read: () => input.checked };
  }
  if (property.type === "integer" || property.type === "number") {
    const input = make("input", {
      type: "number",
      required: true,
      step: property.type === "integer" ? 1 : "any",
      min: property.minimum ?? "",
      max: property.maximum ?? "",
      value,
    });
    return { input, read: () => input.valueAsNumber };
  }
  if (property.type === "string") {
    const input = make("input", { value: value ?? "" });
    return { input, read: () => input.value };
  }
  return jsonControl(value);
}

/** Left empty, it stands for the default. */
function jsonControl(value) {
  const input = make("input", { value: JSON.stringify(value) ?? "", placeholder: "JSON", spellcheck: false });
  const read = () => (input.value.trim() ? JSON.parse(input.value) : undefined);
  input.oninput = () => {
    try {
      read();
      input.setCustomValidity("");
    } catch (error) {
      input.setCustomValidity(`This must be JSON. ${error.message}`);
    }
  };
  return { input, read };
}
