import { useLayoutEffect, useRef } from "preact/hooks";
import { preferences } from "../state/preferences";
import { guardDialog, guardPress } from "../tab/presses";
import { complain, toast } from "../ui/notices";
import { seatMarkElement } from "../ui/SeatMark";
import type { Mount, Mounted, SiteServices } from "./contract";
import { harmless } from "./faults";
import { type Folder, inTime } from "./folder";

const site: SiteServices = Object.freeze({
  toast: (text: string) => toast(String(text)),
  complain,
  soundOn: () => preferences.value.sound,
  seatMark: seatMarkElement,
  guardPress,
  guardDialog,
});

function differ(before: object, now: object): boolean {
  return Object.entries(now).some(([name, value]) => before[name as keyof object] !== value);
}

/** One call of a page's `mount`, from then until `end`. Any of the page's functions may be async. */
class Mounting<Props extends object> {
  private mounted: Mounted<Props> | undefined;
  private ended = false;

  constructor(
    private props: Props,
    private readonly fail: (error: unknown) => void,
  ) {}

  start(mount: Mount<Props>, element: HTMLElement): void {
    const first = this.props;
    const keep = (mounted: Mounted<Props> | undefined) => {
      this.mounted = mounted;
      if (this.ended) this.end();
      else if (this.props !== first) this.tell();
    };
    this.guard(() => {
      const mounted = mount(element, { ...first, site });
      return mounted instanceof Promise ? inTime(mounted, "Mounting").then(keep) : keep(mounted);
    });
  }

  update(props: Props): void {
    if (!differ(this.props, props)) return;
    this.props = props;
    this.tell();
  }

  end(): void {
    this.ended = true;
    harmless(() => this.mounted?.unmount?.())();
  }

  private tell(): void {
    this.guard(() => this.mounted?.update?.({ ...this.props, site }));
  }

  private guard(work: () => unknown): void {
    try {
      Promise.resolve(work()).catch(this.fail);
    } catch (error) {
      this.fail(error);
    }
  }
}

interface PartProps<Props> {
  /** Tells the parts apart for style sheets. */
  name: string;
  folder: Folder;
  mount: Mount<Props>;
  props: Props;
  /** The parent must then take this component away. */
  fail(error: unknown): void;
}

/** An element that a game's own page draws into. The page may set its class, so the site styles it by `data-part`. */
export function Part<Props extends object>({ name, folder, mount, props, fail }: PartProps<Props>) {
  const element = useRef<HTMLDivElement>(null);
  const mounting = useRef<Mounting<Props>>(null);
  useLayoutEffect(() => {
    const undress = folder.dress();
    const started = new Mounting(props, fail);
    mounting.current = started;
    started.start(mount, element.current as HTMLElement);
    return () => {
      started.end();
      undress();
    };
  }, []);
  useLayoutEffect(() => mounting.current?.update(props));
  return <div ref={element} data-part={name} />;
}
