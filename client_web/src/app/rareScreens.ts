// The screens that most visits never reach, as one chunk.
export { Learn } from "../home/Learn";
export { Leaderboard } from "../profile/Leaderboard";
export { Profile } from "../profile/Profile";
export { ReplayScreen } from "../replay/ReplayScreen";
