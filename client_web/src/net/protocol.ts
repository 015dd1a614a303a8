export { ClientError as Refusal, refusedAs } from "../../../client_js/src/errors";
export * from "../../../client_js/src/protocol";
