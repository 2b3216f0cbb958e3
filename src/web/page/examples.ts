export type View = "check" | "shot";

export interface Example {
  view: View;
  label: string;
  values: Record<string, string>;
  /** Paths in the sources. */
  log?: string;
  scenario?: string;
}

export const EXAMPLES: readonly Example[] = [
  {
    view: "check",
    label: "Bullets that land low",
    log: "examples/unity-shot.csv",
    values: {
      drag: "quadratic",
      "air-friction": "0.00095",
      speed: "820m/s",
      elevation: "8mrad",
      gravity: "9.81m/s2",
      range: "800m",
      axes: "unity",
    },
  },
  {
    view: "check",
    label: "A log alone",
    log: "examples/unity-shot.csv",
    values: { axes: "unity" },
  },
  {
    view: "check",
    label: "A range card",
    log: "tests/corpus/cards/jrf-crosswind.csv",
    scenario: "tests/corpus/cards/jrf-crosswind.ini",
    values: {},
  },
  {
    view: "shot",
    label: "A rifle",
    values: { drag: "G7", bc: "0.243", speed: "800m/s", zero: "100m", range: "1000m" },
  },
  {
    view: "shot",
    label: "An arrow",
    values: {
      drag: "quadratic",
      "air-friction": "0.002",
      speed: "60m/s",
      elevation: "12deg",
      range: "120m",
      model: "godot4",
    },
  },
];
