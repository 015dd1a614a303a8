export { applyPatch } from "../../../client_js/src/patch";
