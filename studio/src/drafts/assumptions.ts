// An assumption is resolved by an edit of the draft's own files, so the command line reads the same
// model from them. The engine then says whether it is still open.

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/json";

import type { Assumption, Model, Rate } from "../engine/model";
import type { Content, DraftFile } from "./draft";
import { withFiles } from "./files";

export interface Resolution {
  label: string;
  change: Partial<Content>;
}

const ACCEPTED = "accepted.csv";
/** The assumptions of price and recipe tables that are accepted name by name. */
const BY_NAME = ["unpriced", "spelling", "columns"];
/** Those that only a change to the table itself can settle. */
const IN_TABLE = ["stale", "changed-cells", "empty", "rows", "sheets", "restock", "tools"];

/** The ways to resolve one with a click. There are none where the files must say more. */
export function resolutions(
  draft: Content,
  model: Model,
  { id, text: claim }: Assumption,
): Resolution[] {
  const ways: Resolution[] = [];
  for (const file of draft.files) {
    if (!("text" in file)) continue;
    const isRulebook = model.document.source !== undefined;
    const edits = isRulebook ? inRulebook(file.text, model, id) : inRules(file.text, id);
    for (const [label, text] of edits) {
      ways.push({ label, change: { files: withFiles(draft.files, [{ name: file.name, text }]) } });
    }
  }
  if (ways.length > 0 || model.document.source !== undefined || id === "start") return ways;
  if (id === "stock") {
    return [
      {
        label: "Shops never run out",
        change: { options: { ...draft.options, unlimitedStock: true } },
      },
    ];
  }
  return BY_NAME.includes(id) || (model.isOfGame && !IN_TABLE.includes(id))
    ? [{ label: "Accept this", change: { files: accepting(draft.files, id, claim) } }]
    : [];
}

/** The table by which the assumptions of tables and game files are accepted. It gets a row for each
 * name that the assumption lists after its colon, so that a later name opens it again. */
function accepting(files: DraftFile[], id: string, claim: string): DraftFile[] {
  const old = files.find((file) => file.name === ACCEPTED);
  if (old && !("text" in old)) return files;
  const list =
    /: (`[^`]+`(?: \((?:[^()`]|`[^`]*`|\([^()]*\))*\))?(?:, |\.))+/.exec(claim)?.[0] ?? "";
  const listed = [...list.matchAll(/[:,] `([^`]+)`(?: \((?:[^()`]|`[^`]*`|\([^()]*\))*\))?/g)].map(
    ([, name = ""]) => name,
  );
  const rows = (listed.length > 0 ? listed : [""]).map(
    (name) => `${id},"${name.replaceAll('"', '""')}"\n`,
  );
  const text = `${(old?.text ?? "assumption,name").trimEnd()}\n${rows.join("")}`;
  return withFiles(files, [{ name: ACCEPTED, text }]);
}

type Edit = [label: string, text: string];

function inRules(text: string, id: string): Edit[] {
  const statements = text.matchAll(
    /^\uFEFF?[ \t]*assume\s+("(?:[^"\\]|\\.)*"|[^\s:]+)\s*:\s*"(?:[^"\\]|\\.)*"/gm,
  );
  const found = [...statements].find(([, name]) => name === id || name === JSON.stringify(id));
  const end = found && found.index + found[0].length;
  return end ? [["This is right", `${text.slice(0, end)} resolved${text.slice(end)}`]] : [];
}

function inRulebook(text: string, model: Model, id: string): Edit[] {
  const root = parser.parse(text.replace(/^\uFEFF/, " ")).topNode.firstChild;
  const string = (node?: SyntaxNode | null): unknown =>
    node && JSON.parse(text.slice(node.from, node.to));
  const field = (
    object: SyntaxNode | null | undefined,
    name: string,
  ): SyntaxNode | null | undefined =>
    object?.getChildren("Property").find((it) => string(it.firstChild) === name)?.lastChild;
  const entry = (list: string, name: string): SyntaxNode | undefined =>
    field(root, list)
      ?.getChildren("Object")
      .find((it) => string(field(it, "id")) === name);
  /** Later places first, so that the earlier ones stay where they are. */
  const set = (...values: [SyntaxNode, unknown][]): string =>
    values
      .sort(([a], [b]) => b.from - a.from)
      .reduce(
        (done, [node, value]) =>
          done.slice(0, node.from) + JSON.stringify(value) + done.slice(node.to),
        text,
      );

  const resolved = field(entry("assumptions", id), "resolved");
  if (resolved) return [["This is right", set([resolved, true])]];
  const rate = model.document.rates.find((it) => id.replace(/'+$/, "") === `supply(${it.name})`);
  const [supply, source] = [
    rate && field(entry("actions", rate.name), "supply"),
    field(root, "source"),
  ];
  if (!rate || !supply || !source) return [];
  // The rules must say so in their own words, for the action to quote.
  const unlimited = `${rate.name} never runs out.`;
  return [
    [
      "It never runs out",
      set([supply, { unlimited }], [source, `${model.document.source}\n${unlimited}`]),
    ],
    ...resources(model, rate).map((resource): Edit => [
      `It is limited by ${resource}`,
      set([supply, { resource }]),
    ]),
  ];
}

function resources(model: Model, rate: Rate): string[] {
  const changed = [...(rate.consume ?? []), ...(rate.produce ?? [])].filter(
    (it) => it.amount !== "0",
  );
  return changed.map((it) => it.asset).filter((asset) => asset !== model.document.currency);
}
