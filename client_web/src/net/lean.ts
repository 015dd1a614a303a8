export { inflate } from "../../../client_js/src/lean";
