// The server makes catalogue-device.js from messages/device.
export { default } from "./catalogue-pages.js";
