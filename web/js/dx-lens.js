// Defines <dx-lens> in the site of `cargo xtask serve`, which is not bundled. In dist/, classic.js takes its place.
import("./element.js");
