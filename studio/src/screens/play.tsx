import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import type { Workbench } from "../drafts/workbench";
import type { Desk } from "../engine/desk";
import type { Model, Rate } from "../engine/model";
import type { Table } from "../engine/protocol";
import type { Exchange, Receipt, Slot } from "../engine/reports";
import { useAnswer } from "../parts/answer";
import { Changes, Terms } from "../parts/goods";
import { useFilter, useSome } from "../parts/lists";
import { Notice, ProblemNotice } from "../parts/notice";
import { count, lacks, major, signed, title } from "../wording";

/** Rates that are asked about, so that those which can fire come first. */
const ASKED = 3000;
const LOGGED = 12;

export function Play({ bench, desk }: { bench: Workbench; desk: Desk }): JSX.Element {
  const [{ model }, moves] = [desk, bench.moves.value];
  const [casts, setCasts] = useState(new Map<Rate, Record<string, string>>());
  const [matching, filter] = useFilter(model.document.rates, (it) => it.name, "Find a move");
  const offerOf = (rate: Rate): Exchange => ({
    rate: rate.name,
    units: "1",
    roles: casts.get(rate) ?? firstCast(rate),
  });
  const asked = matching.slice(0, ASKED);
  const question = asked.map((it) => it.name).join("\n");
  const { value, problem, isOld } = useAnswer(async () => {
    const table = await desk.ask("play", {
      seed: bench.seed.value,
      moves,
      offers: asked.map(offerOf),
    });
    return { table, offers: asked.map((rate, at) => ({ rate, refusal: table.refusals[at] })) };
  }, [desk, moves, casts, question]);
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
        {value?.table.goalReached && (
          <Notice tone="clear">
            <p>The goal is reached.</p>
          </Notice>
        )}
        <section class="card flush" aria-busy={isOld}>
          <div class="card-head row spread">
            <h2>Moves</h2>
            {filter}
          </div>
          <ul class="rows moves">
            {shown.map(({ rate, refusal }) => (
              <li key={rate.name} class={refusal ? "refused" : ""}>
                <div>
                  <h3>{rate.name}</h3>
                  <Terms model={model} rate={rate} />
                  {rate.roles?.map(({ name, accounts }) => (
                    <label key={name} class="role">
                      {name}{" "}
                      <select
                        value={offerOf(rate).roles?.[name]}
                        onChange={(event) =>
                          setCasts(
                            new Map(casts).set(rate, {
                              ...offerOf(rate).roles,
                              [name]: event.currentTarget.value,
                            }),
                          )
                        }
                      >
                        {accounts.map((it) => (
                          <option key={it} value={it}>
                            {it}
                          </option>
                        ))}
                      </select>
                    </label>
                  ))}
                  {refusal &&
                    lacks(model, refusal).map((lack) => (
                      <p key={lack} class="bad">
                        {lack}.
                      </p>
                    ))}
                </div>
                {/* It keeps the focus when it is refused, which a disabled button would not. */}
                <button
                  type="button"
                  aria-label={`Play ${rate.name}`}
                  aria-disabled={!!refusal || isOld}
                  class={refusal ? "" : "primary"}
                  onClick={() =>
                    refusal || isOld || (bench.moves.value = [...moves, offerOf(rate)])
                  }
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
        {value && <Balances model={model} table={value.table} />}
        <section class="card stack">
          <div class="row spread">
            <h2>{count(moves.length, "move")}</h2>
            <div class="row">
              <button
                type="button"
                class="small"
                onClick={() => (bench.moves.value = moves.slice(0, -1))}
              >
                Take back
              </button>
              <button
                type="button"
                class="small"
                onClick={() => (bench.seed.value++, (bench.moves.value = []))}
              >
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

/** A different account for each role, where that is possible. */
function firstCast({ roles = [] }: Rate): Record<string, string> {
  const cast = new Map<string, string>();
  for (const { name, accounts } of roles)
    cast.set(name, accounts.find((it) => ![...cast.values()].includes(it)) ?? accounts[0] ?? "");
  return Object.fromEntries(cast);
}

function changes(receipts: Receipt[]): (Slot & { amount: string })[] {
  return receipts
    .flatMap((it) => it.changes)
    .map((it) => ({ ...it, amount: String(BigInt(it.after) - BigInt(it.before)) }));
}

function Balances({ model, table }: { model: Model; table: Table }): JSX.Element {
  const rows = useMemo(() => {
    const held = new Map<string, { slot: Slot; opening: string; now: string }>();
    const key = ({ account, asset }: Slot): string => JSON.stringify([account, asset]);
    for (const { name, holds = [] } of model.document.accounts) {
      for (const { asset, amount } of holds)
        held.set(key({ account: name, asset }), {
          slot: { account: name, asset },
          opening: amount,
          now: amount,
        });
    }
    for (const change of table.receipts.flat().flatMap((it) => it.changes)) {
      held.set(key(change), {
        slot: change,
        opening: held.get(key(change))?.opening ?? change.before,
        now: change.after,
      });
    }
    const all = [...held.values()];
    return all.length > 20
      ? all.sort((a, b) => Number(a.now === a.opening) - Number(b.now === b.opening))
      : all;
  }, [model, table]);
  const [shown, more] = useSome(rows, 20, "balance");
  return (
    <section class="card balances" aria-live="polite">
      <h2>Balances</h2>
      <table aria-label="Balances">
        <thead class="unseen">
          <tr>
            <th>Asset</th>
            <th>Since the start</th>
            <th>Now</th>
          </tr>
        </thead>
        <tbody>
          {shown.map(({ slot, opening, now }) => {
            const [change, decimals] = [BigInt(now) - BigInt(opening), model.decimals(slot.asset)];
            return (
              <tr key={model.label(slot)}>
                <th scope="row">{model.label(slot)}</th>
                <td class={`number ${change < 0n ? "bad" : "fine"}`}>
                  {change !== 0n && signed(change, decimals)}
                </td>
                <td class="number">
                  <b>{major(now, decimals)}</b>
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {more}
      {table.turnsLeft !== null && (
        <p class="quiet">{count(BigInt(table.turnsLeft), "turn")} left</p>
      )}
    </section>
  );
}
