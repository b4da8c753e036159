// Filters and sorts the loops. It only hides and moves elements, and never parses text as markup.
const main = document.querySelector("main");
main.prepend(document.querySelector("template").content);
const [box, menu, status] = main.querySelectorAll(".finder :is(input, select, output)");

const loops = [...main.querySelectorAll(".loops > section")].map((section, listed) => ({
  section,
  list: section.parentElement,
  ranks: { ...section.dataset, listed },
  text: `${section.textContent} ${section.dataset.names}`.toLowerCase(),
}));

function filter() {
  const words = box.value.toLowerCase().split(/\s+/);
  for (const { section, text } of loops)
    section.hidden = !words.every((word) => text.includes(word));
  const shown = loops.filter(({ section }) => !section.hidden).length;
  status.value = `${shown} of ${loops.length} on this page`;
}

function sort() {
  const key = menu.value;
  const sorted = [...loops].sort((one, other) => one.ranks[key] - other.ranks[key]);
  for (const { section, list } of sorted) list.append(section);
}

// The controls stay in sight, so the reader may be far below the first loop of the new list.
function showFirst() {
  if (main.getBoundingClientRect().top < 0) main.scrollIntoView();
}

box.addEventListener("input", filter);
menu.addEventListener("input", sort);
main.addEventListener("input", showFirst);
filter();
