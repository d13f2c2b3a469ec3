// What the model thinks of its translations: confidence, matches and flags.

import { badge, notice } from "../../controls.js";
import { el } from "../../dom.js";

export function badges(sentences) {
  const rated = sentences.filter((own) => own.machine.confidence !== null);
  const total = (measure) => rated.reduce((sum, own) => sum + measure(own.machine) * own.machine.text.length, 0);
  const confidence = total((own) => own.confidence) / total(() => 1);
  const stored = sentences.filter((own) => own.isFromMemory).length;
  const match = sentences.length === 1 && sentences[0].machine.match;
  return [
    confidence >= 0 && badge(`${Math.round(100 * confidence)}% confidence`, confidence < 0.5 ? "warn" : "accent", "The share of its words that is expected to need no edit"),
    match ? badge(`${match.percent}% match`, stored ? "good" : "") : stored > 0 && badge(`${stored} of ${sentences.length} from memory`, "good"),
  ];
}

/** What the checks found in the model's translations. Once a sentence is edited, they no longer apply. */
export function remarksOn(sentences) {
  const lines = sentences.flatMap(({ machine, isEdited }, index) => {
    const place = sentences.length > 1 ? `Sentence ${index + 1}, ` : "Check ";
    return isEdited ? [] : [...machine.flags.map((flag) => `${place}${flag.kind}: ${flag.detail}`), ...machine.notes];
  });
  return lines.length > 0 && notice("warn", [...new Set(lines)].map((line) => el("p", line)));
}

export function legend() {
  return el("p.row.legend.muted.small",
    el("span.doubtful", "doubtful"), el("span.term", "glossary term"), el("span.match", "from memory"), el("span.edited", "edited"),
    el("span.grow", "Point at a word to see its counterpart. Click it for alternatives."));
}
