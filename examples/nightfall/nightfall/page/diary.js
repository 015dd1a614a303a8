// All that the village has seen, the latest day first.

import { make, redraw } from "./dom.js";
import { mention } from "./houses.js";
import { CLAIMS } from "./scene.js";

export function drawDiary(section, scene, site) {
  const { diary } = scene.match;
  const who = (n) => mention({ people: scene.people }, site, n);
  const line = (className, ...words) => make("li", className, ...words);

  function drawDay(day, index) {
    const targets = [...new Set(day.ballots.map(({ target }) => target))].filter((target) => target !== null);
    const voters = (n) => day.ballots.filter(({ target }) => target === n).map(({ seat }) => who(seat));
    const lines = [
      day.bitten === null ? "" : line("nf-fate", who(day.bitten), " was bitten."),
      ...day.remarks.map(({ seat, claim, about }) =>
        claim ? line("", who(seat), ` ${CLAIMS[claim]}`, who(about)) : line("", who(seat), " kept quiet"),
      ),
      ...targets.map((n) => line("nf-tally", `${voters(n).length} against`, who(n), ":", ...voters(n))),
      day.banished === null ? "" : line("nf-fate", who(day.banished), " was banished."),
    ];
    return make("div", "", make("h3", "", `Day ${index + 1}`), make("ul", "", ...lines));
  }

  redraw(section, [diary, scene.people.map(({ name }) => name)], () =>
    diary.length ? diary.map(drawDay).reverse() : [make("p", "", "Every word and vote will be written here.")],
  );
}
