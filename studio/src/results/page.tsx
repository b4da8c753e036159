// Draws the page of any job. Every sentence and judgement in it is the engine's.

import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";

import type { Block, Field, Page, Section, StepRow } from "../engine/api";
import type { Desk } from "../engine/desk";
import { Marked } from "../parts/notice";
import { Table } from "../parts/table";
import { Stepper } from "./stepper";

/** Loops that start unfolded. */
const UNFOLDED = 2;

interface Props {
  /** Without it, no plan can be stepped through. */
  desk?: Desk;
  /** What can be done about a field, such as applying its fix. */
  actionOf?: (field: Field, section: Section) => ComponentChildren;
}

export function PageView({ page, ...props }: Props & { page: Page }): JSX.Element {
  const loops = page.sections.filter(isLoop);
  return (
    <>
      <section class={`banner ${page.headline.conclusion}`} role="status">
        <p class="eyebrow">{page.outcome}</p>
        <h2>{page.headline.text}</h2>
      </section>
      {page.sections.filter(isDrawn).map((section, at) => (
        <SectionView
          key={at}
          section={section}
          startsOpen={loops.indexOf(section) < UNFOLDED}
          {...props}
        />
      ))}
    </>
  );
}

/** A chart has a section to itself, and is only in the page that is saved as HTML. */
function isDrawn({ blocks }: Section): boolean {
  return blocks.every((block) => block.kind !== "chart");
}

function isLoop({ blocks: [first, ...rest] }: Section): boolean {
  return (
    first?.kind === "field" &&
    first.alert?.rule === "loop" &&
    rest.some((it) => it.kind === "steps")
  );
}

function SectionView({
  section,
  startsOpen,
  desk,
  actionOf,
}: Props & { section: Section; startsOpen: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(startsOpen);
  const draw = (block: Block, at: number): JSX.Element => (
    <BlockView
      key={at}
      block={block}
      action={block.kind === "field" && actionOf?.(block, section)}
    />
  );
  const [first, ...rest] = section.blocks.filter((it) => it.kind !== "figure").map(draw);
  const figures = section.blocks.filter((it) => it.kind === "figure");
  const body = (
    <>
      {rest}
      {(figures.length > 0 || (desk && section.replay)) && (
        <div class="figures">
          {figures.filter((it) => it.class.includes("graph")).map(draw)}
          {/* A graph is tall, so all the rest stands beside it. */}
          <div class="beside">
            {figures.filter((it) => !it.class.includes("graph")).map(draw)}
            {isOpen && desk && section.replay && <Stepper desk={desk} replay={section.replay} />}
          </div>
        </div>
      )}
    </>
  );
  const isNotes = section.blocks.every((it) => it.kind === "note");
  return isLoop(section) ? (
    <details
      class="card passage"
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>{first}</summary>
      {body}
    </details>
  ) : (
    <section class={isNotes ? "passage" : "card passage"}>
      {first}
      {body}
    </section>
  );
}

function BlockView({ block, action }: { block: Block; action: ComponentChildren }): JSX.Element {
  switch (block.kind) {
    case "heading":
      return <h3 class={`toned ${block.conclusion}`}>{block.text}</h3>;
    case "note":
      return <p class="quiet">{block.text}</p>;
    case "field":
      return (
        <div class={`entry ${block.alert?.conclusion ?? ""}`}>
          <b class="toned">{block.label}</b>
          <span>
            <Marked text={block.text} />
          </span>
          {action}
        </div>
      );
    case "steps":
      return (
        <table class="steps">
          <tbody>{block.rows.map(stepRow)}</tbody>
        </table>
      );
    case "table":
      return <Table rows={block.rows} />;
    case "histogram": {
      const peak = Math.max(...block.bins.map((bin) => bin.runs));
      const rows = block.bins.map(({ label, share, runs }) => [
        label,
        share,
        <progress key={label} aria-label={label} value={runs} max={peak} />,
      ]);
      return <Table rows={[[block.name, "runs", ""], ...rows]} />;
    }
    case "chart":
      return <Table rows={block.rows} />;
    case "figure":
      return (
        <figure class={block.class}>
          {/* eslint-disable-next-line no-restricted-syntax -- The engine has escaped every name. */}
          <div class="scroll" tabIndex={0} dangerouslySetInnerHTML={{ __html: block.svg }} />
          <figcaption>{block.caption}</figcaption>
        </figure>
      );
  }
}

function stepRow({ depth, times, name, changes }: StepRow, at: number): JSX.Element {
  return (
    <tr key={at}>
      <th scope="row" style={{ paddingLeft: `${1.5 * depth}em` }}>
        {times && <span class="quiet">{times} ×</span>} {name}
      </th>
      <td>
        <span class="goods">
          {changes.map((change) => (
            <span key={change} class={`good ${change.startsWith("-") ? "taken" : ""}`}>
              {change}
            </span>
          ))}
        </span>
      </td>
    </tr>
  );
}
