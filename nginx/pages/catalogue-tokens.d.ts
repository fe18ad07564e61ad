// The server makes catalogue-tokens.js from messages/tokens.
export { default } from "./catalogue-pages.js";
