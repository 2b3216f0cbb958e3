// What system.js finds around it in Emscripten's loader.

declare const LibraryManager: { library: object };
declare const Module: { host: import("../runtime/program.ts").Host };
declare function mergeInto(library: object, functions: object): void;
declare function UTF8ToString(address: number): string;
declare function stringToUTF8(text: string, address: number, size: number): void;
