// Elements are made here from nodes and text, never from markup, so users' text stays text.

const MOMENT_MS = 2500;
let fading: ReturnType<typeof setTimeout> | undefined;

export type Child = Node | string;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Record<string, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}

export function button(label: string, act: () => unknown): HTMLButtonElement {
  const made = element("button", { type: "button" }, label);
  made.addEventListener("click", act);
  return made;
}

/** The text stays until the next, or else for a moment. */
export function announce(text: string, stays = false): void {
  byId("status").textContent = text;
  clearTimeout(fading);
  if (!stays) {
    fading = setTimeout(() => byId("status").replaceChildren(), MOMENT_MS);
  }
}

export function copyButton(label: string, text: () => string): HTMLButtonElement {
  return button(label, async () => {
    try {
      await navigator.clipboard.writeText(text());
      announce("Copied.");
    } catch {
      prompt("Copy this:", text());
    }
  });
}

export function save(name: string, content: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
