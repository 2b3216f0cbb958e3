// The imports of system.c. Emscripten copies these functions into its own loader.
mergeInto(LibraryManager.library, {
  /** @type {(script: number, picture: number, complaint: number, size: number) => boolean} */
  host_draw: function (script, picture, complaint, size) {
    const words = Module.host.draw(UTF8ToString(script), picture);
    stringToUTF8(words, complaint, size);
    return words === "";
  },
  /** @type {(path: number) => boolean} */
  host_may_write: function (path) {
    return Module.host.mayWrite(UTF8ToString(path));
  },
  /** @type {() => number} */
  host_umask: function () {
    return Module.host.umask();
  },
  /** @type {(from: number, to: number) => void} */
  host_redirect: function (from, to) {
    Module.host.redirect(from, to);
  },
});
