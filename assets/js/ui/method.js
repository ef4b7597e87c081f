// How a verdict is reached, in the words of docs/methods.md.

import { showDetails } from "./dialogs.js";
import { h } from "./dom.js";
import { dialogLink } from "./widgets.js";

const METHOD = [
  [
    "Fastest",
    "Each backend is taken at its best settings for each model. The fastest wins that model. Those that trail it by no more than their combined spread, or by a negligible amount, tie with it. A result with no rival wins nothing.",
  ],
  [
    "Score",
    "A backend's typical share of the best speed: the geometric mean, over the models that every ranked backend finished. 100% on one model and 25% on another is 50%. A backend that finished under half of the models is not ranked.",
  ],
  ["Ahead", "The leader's score over the next one's. Scores within one point are a tie."],
  [
    "Filters",
    "All of this is worked out from the models and backends that the filters leave, at the chosen context. Repeats are never averaged: the latest counts.",
  ],
];

export function methodLink() {
  const pairs = () => METHOD.flatMap(([term, text]) => [h("dt", {}, term), h("dd", {}, text)]);
  const open = () => showDetails("How this is worked out", h("dl", { class: "pairs" }, pairs()));
  return h("span", {}, dialogLink("method", open, "Ranking method"));
}
