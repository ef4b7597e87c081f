// Whether a reader's run had the same card and backend as one of the site's.

/** @import {CatalogueData, Cell, SiteData} from "../types.js" */
/** @import {Pasted} from "./paste-rows.js" */

/**
 * @typedef {object} Hardware
 * @property {string} name The card, or the CPU of a run with none. It is empty where the output does not say.
 * @property {boolean} isCpu
 * @property {(cell: Cell) => boolean} matches Whether a run had that hardware.
 * @property {number} used How many GPUs llama-bench would have used.
 */

const DRIVER = /\((radv|AMD open-source driver|AMD proprietary driver)\b/i;

/** Returns what tells one card from another, such as "rtx3080ti". @param {SiteData} site @param {string} name */
export function cardSignature({ genericWords }, name) {
  const plain = name.toLowerCase().replace(/\([^()]*\)|\b\d+ ?gb\b/g, " ");
  return (plain.match(/[a-z0-9]+/g) ?? []).filter((word) => !genericWords.includes(word)).join("");
}

/** Returns the backends that a run loaded, as the first letters of a site's names spell them. @param {Pasted} pasted */
const backendsOf = ({ backend }) =>
  (backend.toLowerCase().match(/[a-z]+/g) ?? []).map((name) => ({ mtl: "metal", hip: "rocm" })[name] ?? name);

/** An integrated GPU counts only where there is no other. @param {SiteData} site @param {CatalogueData} catalogue
 * @param {Pasted} pasted @returns {Hardware} */
export function hardwareOf(site, catalogue, pasted) {
  const { devices, settings, cpu } = pasted;
  const isHost = (/** @type {string} */ name) => ["cpu", "blas", "rpc"].includes(name);
  if (settings.get("n_gpu_layers") === 0 || (pasted.backend && backendsOf(pasted).every(isHost))) {
    const name = cpu === "CPU" ? "" : cpu;
    const matches = (/** @type {Cell} */ { setup }) => name !== "" && setup.cpu === name && setup.isOnCpu;
    return { name, isCpu: true, matches, used: 1 };
  }
  const discrete = devices.filter((text) => !new RegExp(`uma: 1|${catalogue.integrated}`).test(text));
  const cards = discrete.length ? discrete : devices;
  const names = cards.map((text) =>
    text.replace(/(, (compute capability|gfx\w+)| \(RADV .*|( \([^()]*\))? *\| uma: \d)$/, "").trim(),
  );
  const [card = "", ...others] = new Set(names.map((name) => cardSignature(site, name)));
  const chip = /gfx\w+/i.exec(cards[0] ?? "")?.[0].toLowerCase();

  /** An integrated GPU often has no name but its chip's. @param {Cell} cell */
  function matches({ setup, sheet }) {
    if (others.length || setup.isOnCpu) return false;
    const theirs = cardSignature(site, setup.hardware ?? sheet.machine.name);
    const hasChip = setup.sharesMemory && chip !== undefined && setup.devices.some((device) => device.includes(chip));
    return card && theirs ? card === theirs : hasChip;
  }
  return { name: [...new Set(names)].join(" and "), isCpu: false, matches, used: gpusUsed(settings, cards.length) };
}

/** llama-bench spreads a model over all the GPUs that it sees, unless a setting says otherwise.
 * @param {Pasted["settings"]} settings @param {number} visible */
function gpusUsed(settings, visible) {
  if (settings.get("split_mode") === "none") return 1;
  const shares = String(settings.get("tensor_split") ?? "")
    .split("/")
    .filter(Number);
  const chosen = String(settings.get("devices") ?? "auto");
  return shares.length || (chosen === "auto" ? visible : chosen.split("/").length);
}

/** Returns the runs on the same hardware: those that used as many GPUs, by their tag or by their log.
 * @param {Hardware} hardware @param {Cell[]} cells */
export function onSameHardware({ matches, used }, cells) {
  return cells.filter((cell) => matches(cell) && (cell.setup.gpuCount === used || cell.setup.gpusByLog === used));
}

/** Returns the runs on the same backend. Vulkan's drivers count as backends where both logs name theirs.
 * @param {Pasted} pasted @param {Hardware} hardware @param {Cell[]} cells */
export function onSameBackend(pasted, { isCpu }, cells) {
  const driverIn = (/** @type {string[]} */ devices) =>
    DRIVER.exec(devices.join(" ").replaceAll(", ", " ("))?.[1].toLowerCase();
  const driver = driverIn(pasted.devices);
  const names = backendsOf(pasted).filter((name) => isCpu || name !== "blas");
  return cells.filter(
    ({ column, setup }) =>
      names.some((name) => column.backend.toLowerCase().includes(name)) &&
      (!driver || (driverIn(setup.devices) ?? driver) === driver),
  );
}
