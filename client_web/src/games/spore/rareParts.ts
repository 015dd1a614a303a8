// The parts that a match does not need, as one chunk.
export { Tutorial } from "./learn/Tutorial";
export { ReplayPanel } from "./review/ReplayPanel";
