import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Workbench } from "../drafts/workbench";
import type { Desk } from "../engine/desk";
import type { Due, Exchange, Played, Prospect } from "../engine/api";
import type { Model, Rate, Slot } from "../engine/model";
import { useAnswer } from "../parts/answer";
import { type Controls, Form, type Values } from "../parts/controls";
import { Changes, Terms } from "../parts/goods";
import { useFilter, useSome } from "../parts/lists";
import { Notice, ProblemNotice } from "../parts/notice";
import { type Balance, Balances } from "../parts/table";
import { count, duration, major, names, title } from "../text";

/** Rates that are asked about, so that those which can fire come first. */
const ASKED = 3000;
const LOGGED = 12;
const BALANCES = 20;
const DUE = 8;

/** An account for each role, or what has been typed for each number. */
type Cast = Record<string, string>;

export function Play({ bench, desk }: { bench: Workbench; desk: Desk }): JSX.Element {
  const [{ model }, moves] = [desk, bench.moves.value];
  const [casts, setCasts] = useState(new Map<Rate, Cast>());
  const [numbers, setNumbers] = useState(new Map<Rate, Cast>());
  const rates = useMemo(() => model.document.rates.filter((it) => !isScheduled(it)), [model]);
  const [matching, filter] = useFilter(rates, (it) => it.name, "Find a move");
  const castOf = (rate: Rate): Cast => casts.get(rate) ?? firstCast(rate);
  const recast = (rate: Rate, change: Values): void =>
    setCasts(new Map(casts).set(rate, { ...castOf(rate), ...(change as Cast) }));
  const choose = (rate: Rate, change: Values): void =>
    setNumbers(new Map(numbers).set(rate, { ...numbers.get(rate), ...(change as Cast) }));
  const offerOf = (rate: Rate): Exchange => ({
    rate: rate.name,
    units: "1",
    roles: castOf(rate),
    chosen: typed(numbers.get(rate)),
  });
  const asked = matching.slice(0, ASKED);
  const question = asked.map((it) => it.name).join("\n");
  const { value, problem, isOld } = useAnswer(async () => {
    const play = { seed: bench.seed.value, moves, offers: asked.map(offerOf) };
    const table = (await desk.ask({ play })).report as Played;
    return {
      table,
      offers: asked.map((rate, at) => ({ rate, ...(table.prospects[at] as Prospect) })),
    };
  }, [desk, moves, casts, numbers, question]);
  const offers = value?.offers ?? [];
  const [shown, more] = useSome(
    offers.length > 12
      ? offers.toSorted((a, b) => Number(!!a.refusal) - Number(!!b.refusal))
      : offers,
    24,
    "move",
  );

  return (
    <div class="split play">
      <div class="stack">
        {problem && <ProblemNotice problem={problem} />}
        {value?.table.goalReached && <Notice tone="clear">The goal is reached.</Notice>}
        <section class="card flush" aria-busy={isOld}>
          <div class="card-head row spread">
            <h2>Moves</h2>
            {filter}
          </div>
          <ul class="rows moves">
            {shown.map(({ rate, exchange, ranges, changes, refusal }) => (
              <li key={rate.name} class={refusal ? "refused" : ""}>
                <div>
                  <h3>{rate.name}</h3>
                  <Terms model={model} rate={rate} />
                  <Form
                    controls={roleControls(rate)}
                    values={castOf(rate)}
                    onChange={(change) => recast(rate, change)}
                  />
                  {rate.choose && (
                    <Form
                      controls={numberControls(rate, exchange, ranges)}
                      values={Object.assign(Object.create(null), numbers.get(rate))}
                      onChange={(change) => choose(rate, change)}
                    />
                  )}
                  {changes && (
                    <p>
                      <span class="quiet">Now</span> <Changes model={model} goods={changes} />
                    </p>
                  )}
                  {refusal && <p class="bad">Refused: {refusal}.</p>}
                </div>
                {/* It keeps the focus when it is refused, which a disabled button would not. */}
                <button
                  aria-label={`Play ${rate.name}`}
                  aria-disabled={!!refusal || isOld}
                  class={refusal ? "" : "primary"}
                  onClick={() => refusal || isOld || (bench.moves.value = [...moves, exchange])}
                >
                  Play
                </button>
              </li>
            ))}
          </ul>
          {more}
          {matching.length > ASKED && (
            <p class="card-head quiet">
              Only the first {count(ASKED, "move")} are tried. Find the others by name.
            </p>
          )}
        </section>
      </div>
      <aside class="stack aside">
        {value?.table.time && <Clock model={model} time={value.table.time} due={value.table.due} />}
        {value && <Holdings model={model} table={value.table} />}
        <section class="card stack">
          <div class="row spread">
            <h2>{count(moves.length, "move")}</h2>
            <div class="row">
              <button class="small" onClick={() => (bench.moves.value = moves.slice(0, -1))}>
                Take back
              </button>
              <button class="small" onClick={() => (bench.seed.value++, (bench.moves.value = []))}>
                Start over
              </button>
            </div>
          </div>
          <ol class="log" reversed start={moves.length}>
            {value?.table.receipts
              .slice(-LOGGED)
              .reverse()
              .map((receipts, at) => (
                <li key={at}>
                  {receipts[0] && title(receipts[0].exchange)}{" "}
                  <Changes model={model} goods={changes(receipts)} />
                  <span class="quiet">{passage(model, receipts)}</span>
                </li>
              ))}
          </ol>
          {model.hasChance && (
            <p class="quiet">Draws follow seed {bench.seed.value}. Starting over takes the next.</p>
          )}
        </section>
      </aside>
    </div>
  );
}

function roleControls({ roles = [] }: Rate): Controls {
  return Object.fromEntries(
    roles.map(({ name, accounts }) => [
      name,
      { label: name, choices: accounts.map((it) => [it, it]) },
    ]),
  );
}

/** An empty box stands for the number that the engine has picked, which is the least. */
function numberControls(
  { choose = [] }: Rate,
  offer: Exchange,
  ranges: Prospect["ranges"],
): Controls {
  const [picked, ends] = [
    new Map(Object.entries(offer.chosen ?? {})),
    new Map(Object.entries(ranges)),
  ];
  return Object.fromEntries(
    choose.map(({ name }) => {
      const range = ends
        .get(name)
        ?.map((end) => major(end))
        .join(" to ");
      return [name, { label: range ? `${name}, from ${range}` : name, hint: picked.get(name) }];
    }),
  );
}

/** The numbers that are typed in, without the commas that group their thousands. */
function typed(boxes: Cast = {}): Cast {
  const plain = (text: string): string =>
    /^\d{1,3}(,\d{3})+$/.test(text) ? text.replaceAll(",", "") : text;
  const numbers = Object.entries(boxes).map(([name, text]) => [name, plain(text.trim())]);
  return Object.fromEntries(numbers.filter(([, number]) => number));
}

/** Whether only the clock fires it. */
function isScheduled({ timing }: Rate): boolean {
  return typeof timing === "object" && !!timing.every;
}

/** A different account for each role, where that is possible. */
function firstCast({ roles = [] }: Rate): Cast {
  const cast = new Map<string, string>();
  for (const { name, accounts } of roles)
    cast.set(name, accounts.find((it) => ![...cast.values()].includes(it)) ?? accounts[0] ?? "");
  return Object.fromEntries(cast);
}

function changes(receipts: Played["receipts"][number]): (Slot & { amount: string })[] {
  return receipts
    .flatMap((it) => it.changes)
    .map((it) => ({ ...it, amount: String(BigInt(it.after) - BigInt(it.before)) }));
}

/** How long a move took, what the clock fired meanwhile, and what the move has left to come. */
function passage(model: Model, receipts: Played["receipts"][number]): string {
  const elapsed = receipts.reduce((sum, it) => sum + BigInt(it.elapsed ?? 0), 0n);
  const fired = receipts.flatMap((it) => it.fired ?? []).map((it) => it.exchange.rate);
  const words = [
    ...(elapsed > 0n ? [`took ${duration(String(elapsed))}`] : []),
    ...(fired.length > 0 ? [`the clock fired ${names([...new Set(fired)])}`] : []),
    ...receipts.flatMap((it) => it.begun ?? []).map((it) => event(model, it)),
  ];
  return words.map((it) => ` · ${it}`).join("");
}

function event(model: Model, due: Due): string {
  const what =
    due.kind === "goods"
      ? `${major(due.amount, model.decimals(due.asset))} ${model.label(due)}`
      : due.kind === "rate"
        ? due.rate
        : `${due.worker ?? "the house"} is free`;
  return `${what} in ${duration(due.after)}`;
}

function Clock({ model, time, due }: { model: Model; time: string; due: Due[] }): JSX.Element {
  const [shown, more] = useSome(due, DUE, "event");
  return (
    <section class="card stack" aria-label="Time" aria-live="polite">
      <h2>{time === "0" ? "At the start" : `After ${duration(time)}`}</h2>
      <ul class="log">
        {shown.map((it, at) => (
          <li key={at}>{event(model, it)}</li>
        ))}
      </ul>
      {more}
      {due.length === 0 && <p class="quiet">Nothing is due.</p>}
    </section>
  );
}

/** Each balance at the start and now. Of many, those that have changed come first. */
function Holdings({ model, table }: { model: Model; table: Played }): JSX.Element {
  const opening = model.document.accounts.flatMap(({ name, holds = [] }) =>
    holds.map(({ asset, amount }) => ({ account: name, asset, before: amount, after: amount })),
  );
  const held = new Map<string, Balance>();
  for (const change of [...opening, ...table.receipts.flat().flatMap((it) => it.changes)]) {
    const key = JSON.stringify([change.account, change.asset]);
    held.set(key, { ...change, before: (held.get(key) ?? change).before });
  }
  const all = [...held.values()];
  if (all.length > BALANCES)
    all.sort((a, b) => Number(a.before === a.after) - Number(b.before === b.after));
  const [shown, more] = useSome(all, BALANCES, "balance");
  return (
    <section class="card balances" aria-live="polite">
      <h2>Balances</h2>
      <Balances model={model} balances={shown} />
      {more}
      {table.turnsLeft !== null && (
        <p class="quiet">{count(BigInt(table.turnsLeft), "turn")} left</p>
      )}
    </section>
  );
}
