import { INK, type Pen, type Sprite, TAU } from "./pen";

const STALK = "#e9dcc0";

function glare(pen: Pen, x: number, y: number, size: number, time: number): void {
  const draw = () => {
    pen.eyes(0, 0, 3, 1.2, time);
    pen.line("M-5-3.2L-1.5-1.8M5-3.2L1.5-1.8");
  };
  pen.at(x, y, draw, size);
}

const dummy: Sprite = (pen, time) => {
  pen.ball(0, -1, 8, 2.5, "#6d4a2f");
  const draw = () => {
    pen.limb("M0 0V-12M-13-20H13", "#94683f", 2.5);
    pen.line("M13-20L17-23M13-20H18M13-20L17-17M-13-20L-17-23M-13-20H-18M-13-20L-17-17", "#ecc85a");
    pen.ball(0, -16, 8, 8.5, "#cfa86a");
    pen.ring(0, -16, 4.6, 4.6, "#c9423c", 1.6);
    pen.spot(0, -16, 1.6, 1.6, "#c9423c");
    pen.line("M-2-35L-4-39M0-35V-40M2-35L4-39", "#ecc85a", 1.2);
    pen.ball(0, -30, 6.5, 6, "#dfbd80");
    pen.line("M-4-32.5L-1.5-30M-1.5-32.5L-4-30M-3-27H3.5M-1.5-28V-26M.5-28V-26M2.3-28V-26", INK, 0.7);
    pen.spot(2.8, -31.2, 1.7, 1.7, INK);
  };
  pen.at(0, -1, draw, 1, 1, Math.sin(time * 1.7) * 0.06);
};

const bat: Sprite = (pen, time) => {
  pen.shadow(7);
  pen.at(0, -20 + Math.sin(time * 4) * 2, () => {
    for (const side of [-1, 1]) {
      const wing = () => pen.shape("M0-1Q6-9 15-4Q12-2 12 2Q9 0 7 4Q4 1 0 4Z", "#6a4c93");
      pen.at(side * 4, 0, wing, side, 1, side * Math.sin(time * 10) * 0.45);
    }
    pen.shape("M-5.5-2L-5-11L-1-5H1L5-11L5.5-2Z", "#8b6bb8");
    pen.ball(0, 0, 6, 6, "#8b6bb8");
    pen.eyes(0.5, -1, 2.5, 1.3, time + 2, "#ffe27a");
    pen.fill("M-2 2.2H-.4L-1.2 4.6ZM1.2 2.2H2.8L2 4.6Z", "#fff");
  });
};

const rat: Sprite = (pen, time) => {
  pen.shadow(12);
  pen.at(-8, -4, () => pen.limb("M0 0Q-10 2-9-6T-13-13", "#e59aa5", 1.4), 1, 1, Math.sin(time * 3) * 0.2);
  pen.ball(-1, -9, 9, 8.5, "#8c8794");
  pen.spot(2, -7, 4.5, 5.5, "#c5bfc9");
  pen.limb("M-5 0H-1M3 0H7", "#e59aa5", 1.5);
  pen.at(0, Math.sin(time * 4) * 0.5, () => {
    pen.ball(-3, -26, 4, 4, "#8c8794");
    pen.spot(-3, -26, 2.3, 2.3, "#e59aa5");
    pen.shape("M-4-19Q-4-27 4-25L15-19Q10-14 2-14Q-4-14-4-19Z", "#9d98a5");
    pen.ball(15, -19, 1.2, 1.2, "#f08a9b");
    pen.shape("M9.5-15.5H11.5V-12.5H9.5Z", "#fff6d8");
    pen.spot(5.5, -21, 1.4, 1.6, "#c0212e");
    pen.line("M3-24L8-22.3M12-18L17-15.5M12-18.5L18-22", INK, 0.7);
    pen.shape("M-5-15L4-13.5L-2-9Z", "#c9423c");
  });
};

const beetle: Sprite = (pen, time) => {
  pen.shadow(13);
  pen.limb("M-7-4L-9 0M-1-4V0M5-4L7 0", "#3a3550", 1.2);
  pen.at(0, Math.sin(time * 5) * 0.4, () => {
    pen.shape("M11-9Q18-11 16-22Q22-12 15-5Z", "#e7d9a8");
    pen.ball(10, -7, 5, 4.5, "#4b4668");
    pen.shape("M-13-4Q-14-18-2-18T8-4Z", "#2fa596");
    pen.line("M-9-10Q-8-14.5-3-15.3", "#b2f5e4", 1.6);
    pen.line("M-12.5-6.5H7.5", "#1d6f6b", 1.2);
    pen.spot(11.5, -8, 1.8, 1.8, "#fff");
    pen.spot(12, -7.8, 1, 1, INK);
  });
};

const bramble: Sprite = (pen, time) => {
  pen.shadow(16);
  for (const side of [-1, 1]) {
    const vine = () => {
      pen.shape("M6-3L11-2L8-7ZM8-11L13-13L7-15ZM4-19L6-24L1-21Z", "#e9e2b0");
      pen.limb("M0 0Q12-8 4-19Q0-23-1-19", "#4f8f3e", 2);
    };
    pen.at(side * 10, -9, vine, side, 1, Math.sin(time * 2 + side) * 0.18);
  }
  for (let thorn = 0; thorn < 11; thorn++) {
    pen.at(0, -13, () => pen.shape("M-2-11L0-17L2-11Z", "#e9e2b0"), 1, 1, (thorn - 5) * (TAU / 14));
  }
  pen.ball(0, -13, 13, 12.5, "#3f7a3a");
  pen.line("M-10-7Q-2-1 9-6M-11-17Q-6-24 2-22M6-21Q10-18 10-13", "#2a5a2e", 1.6);
  pen.spot(1, -13, 8, 5, "#16301c");
  pen.eyes(1, -13, 3.6, 1.6, time, "#ffd85a");
  pen.ball(-7, -23, 3.4, 3.2, "#e8577e");
  pen.line("M-8.5-23Q-7-25.5-5.5-23T-7.5-22.5", "#8f2348", 0.7);
};

const puffball: Sprite = (pen, time) => {
  pen.shadow(10);
  pen.shape("M-4 0L-3-6H3L4 0Z", STALK);
  const draw = () => {
    pen.ball(0, -9, 10.5, 9.5, "#e8d9f0");
    for (const x of [-6, -1, 5]) pen.spot(x, -14.5 - (x === -1 ? 2 : 0), 1.5, 1, "#b998cc");
    pen.eyes(1, -9.5, 3.5, 1.2, time + 0.5);
    pen.spot(-5.5, -6, 2.6, 2, "#f4a9c4");
    pen.spot(7, -6, 2.6, 2, "#f4a9c4");
    pen.spot(1, -5.5, 1.1, 1.4, INK);
  };
  pen.at(0, -4, draw, 1 + Math.sin(time * 2.5) * 0.06);
  spores(pen, time, -24);
};

function toadstool(pen: Pen, time: number, cap: string): void {
  pen.shadow(10);
  pen.shape("M-7 0Q-8-9-5-17H5Q8-9 7 0Z", STALK);
  glare(pen, 1, -10, 1, time);
  pen.at(0, Math.sin(time * 2.3) * 0.5, () => {
    pen.shape("M-13-16Q-12-28 0-28T13-16Q0-13-13-16Z", cap);
    pen.spot(-6.5, -21, 2.3, 1.8, "#fff4e0");
    pen.spot(1, -24.5, 2, 1.4, "#fff4e0");
    pen.spot(7, -19.5, 2.2, 1.7, "#fff4e0");
  });
}

const guard: Sprite = (pen, time) => {
  toadstool(pen, time + 1, "#d6453f");
  pen.limb("M11 0L14-30", "#94683f", 1.2);
  pen.shape("M14.7-38L17-30L14-28L11.3-30.5Z", "#d5dde6");
  pen.ball(11.5, -8, 2, 2, STALK);
  pen.line("M-1-5H3");
};

const page: Sprite = (pen, time) => {
  const draw = () => {
    toadstool(pen, time + 2, "#b685d6");
    pen.spot(1, -5, 1.4, 1.6, INK);
  };
  pen.at(0, 0, draw, 0.72);
  spores(pen, time, -21);
};

const king: Sprite = (pen, time) => {
  pen.shadow(20);
  pen.shape("M-10-27Q-20-12-19 0H19Q20-12 10-27Z", "#7a2447");
  pen.shape("M-11 0Q-14-14-8-29H8Q14-14 11 0Z", "#cfd3a8");
  for (const x of [-8, -4, 0, 4, 8]) pen.ball(x + 1, -9 - Math.abs(x) * 0.45, 2.8, 3.6, "#8fbf86");
  glare(pen, 1, -21, 1.4, time);
  pen.line("M-2.5-14.5Q1-17 4.5-14.5", INK, 1.2);
  pen.limb("M17 0L19-24", "#e8b83a", 1.4);
  pen.glow(19, -26, 9, "#a6f06e", 0.5);
  pen.ball(19, -26, 2.6, 2.6, "#b9f582");
  const cap = () => {
    pen.shape("M-21 0Q-19-15 0-15T21 0Q17 3 15 1Q13 5 10 1.5H-9Q-12 6-14 1Q-18 3-21 0Z", "#5d4a86");
    for (const x of [-13, -4, 6, 14]) pen.spot(x, -9 + Math.abs(x) * 0.35, 3, 2.1, "#9fd18f");
    pen.shape("M-7-14L-8.5-23L-3.5-19L0-25L3.5-19L8.5-23L7-14Z", "#f5c842");
    pen.spot(0, -17, 1.4, 1.4, "#e5484d");
  };
  pen.at(0, -28, cap, 1, 1, Math.sin(time * 1.5) * 0.04);
};

export function spores(pen: Pen, time: number, from: number): void {
  for (let mote = 0; mote < 5; mote++) {
    const age = (time * 0.45 + mote / 5) % 1;
    pen.faded(1 - age, () => pen.spot(Math.sin(mote * 2.4 + age * 4) * 8, from - age * 10, 1, 1, "#d7a6ff"));
  }
}

export const FOES: Record<string, { sprite: Sprite; height: number } | undefined> = {
  dummy: { sprite: dummy, height: 41 },
  bat: { sprite: bat, height: 33 },
  rat: { sprite: rat, height: 31 },
  beetle: { sprite: beetle, height: 23 },
  bramble: { sprite: bramble, height: 33 },
  puffball: { sprite: puffball, height: 26 },
  guard: { sprite: guard, height: 34 },
  page: { sprite: page, height: 23 },
  king: { sprite: king, height: 54 },
};

/** Who stands in each doorway, from left to right. */
export const LINE_UPS: Record<string, string[] | undefined> = {
  dummy: ["dummy"],
  gang: ["bat", "rat", "beetle"],
  garden: ["bramble", "puffball"],
  king: ["guard", "king", "page"],
};
