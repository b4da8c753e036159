import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { count } from "../text";

/** The first things of a list that may be long, and a button for more. */
export function useSome<T>(things: T[], page: number, noun: string): [T[], JSX.Element | null] {
  const [room, setRoom] = useState(page);
  const more = (
    <button class="more" onClick={() => setRoom(room + Math.max(page, 50))}>
      Show more ({count(things.length - room, noun)} left)
    </button>
  );
  return [things.slice(0, room), things.length > room ? more : null];
}

/** The things whose names hold what is typed, and the box to type in, if they are many. */
export function useFilter<T>(
  things: T[],
  name: (thing: T) => string,
  label: string,
): [T[], JSX.Element | null] {
  const [text, setText] = useState("");
  const box = (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  );
  const sought = text.trim().toLowerCase();
  return [
    sought ? things.filter((it) => name(it).toLowerCase().includes(sought)) : things,
    things.length > 12 ? box : null,
  ];
}
