// Form fields, made from the program's table of keys. The program alone judges what they hold.
import { byId, element } from "./dom.ts";
import type { Key } from "./protocol.ts";

export type Values = Record<string, string>;

export class Fields {
  readonly #inputs = new Map<string, HTMLInputElement>();

  /** Returns the keys' fields, which become part of this set. */
  add(keys: readonly Key[]): HTMLElement {
    return element("div", { class: "fields" }, ...keys.map((key) => this.#field(key)));
  }

  /** Of the fields that are filled in. */
  get values(): Values {
    const all = [...this.#inputs].map(([name, input]) => [name, input.value.trim()]);
    return Object.fromEntries(all.filter(([, value]) => value));
  }

  set values(values: Values) {
    for (const [name, input] of this.#inputs) {
      input.value = values[name] ?? "";
      if (input.value) {
        reveal(input);
      }
    }
  }

  input(name: string): HTMLInputElement | undefined {
    return this.#inputs.get(name);
  }

  #field({ name, example, help }: Key): HTMLElement {
    const id = `key-${name}`;
    const input = element("input", {
      id,
      type: "text",
      placeholder: `e.g. ${example}`,
      spellcheck: "false",
      autocapitalize: "off",
      "aria-describedby": `${id}-error ${id}-help`,
    });
    input.addEventListener("focus", () => byId("hint").replaceChildren(`${name}: ${help}`));
    input.addEventListener("blur", () => byId("hint").replaceChildren());
    this.#inputs.set(name, input);
    return element(
      "div",
      { class: "field" },
      element("label", { for: id }, name),
      input,
      element("p", { id: `${id}-error`, class: "error" }),
      element("p", { id: `${id}-help`, hidden: "" }, help),
    );
  }
}

function reveal(inner: Element): void {
  for (let outer = inner.parentElement; outer; outer = outer.parentElement) {
    if (outer instanceof HTMLDetailsElement) {
      outer.open = true;
    }
  }
}

export function showError(input: HTMLElement, message: string): void {
  input.setAttribute("aria-invalid", "true");
  byId(`${input.id}-error`).textContent = message;
  reveal(input);
}

export function clearErrors(): void {
  for (const input of document.querySelectorAll("[aria-invalid]")) {
    input.removeAttribute("aria-invalid");
    byId(`${input.id}-error`).textContent = "";
  }
}
