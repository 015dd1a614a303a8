// Our games are written with Preact. Each runs its own instance of it, and knows the site only by its props.
import { type ComponentType, render } from "preact";
import type { Mount, SiteServices } from "./contract";

/** The same for every part, so it is kept here and not handed down through every component. */
export let site: SiteServices;

export function mounting<Props extends object>(Component: ComponentType<Props>): Mount<Props> {
  return (element, first) => {
    site = first.site;
    const update = (props: Props) => render(<Component {...props} />, element);
    // The component lays itself out in the site's box, and some of it reaches past the edges.
    element.style.display = "contents";
    update(first);
    return { update, unmount: () => render(null, element) };
  };
}
