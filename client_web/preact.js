// build.js makes Preact a file of its own, which our games import too.
export * from "preact";
export * from "preact/hooks";
export { jsx, jsxs } from "preact/jsx-runtime";
